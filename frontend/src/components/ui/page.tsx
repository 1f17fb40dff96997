import type { ReactNode } from "react";

export function Page({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}) {
  return (
    <div className="mx-auto max-w-7xl space-y-3 p-3 sm:px-6 sm:py-4">
      <title>{`${title} · Countersign`}</title>
      <div className="flex min-h-8 flex-wrap items-center justify-between gap-2">
        <h1 className="min-w-0 text-lg font-semibold tracking-tight">{title}</h1>
        <div className="flex flex-wrap items-center gap-2">{actions}</div>
      </div>
      {children}
    </div>
  );
}
