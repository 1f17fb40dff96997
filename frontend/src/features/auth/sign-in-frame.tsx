import type { ReactNode } from "react";

import { Logo } from "@/components/logo";

export function SignInFrame({ children }: { children: ReactNode }) {
  return (
    <main className="mx-auto max-w-sm space-y-5 px-4 pt-[12dvh] pb-8">
      <title>Sign in · Countersign</title>
      <Logo />
      <div className="space-y-4 rounded-xl border bg-surface p-6">{children}</div>
    </main>
  );
}
