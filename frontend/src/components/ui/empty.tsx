import type { ReactNode } from "react";

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="px-4 py-10 text-center">
      <p className="font-medium text-muted">{title}</p>
      {children && <p className="mt-1 text-muted">{children}</p>}
    </div>
  );
}
