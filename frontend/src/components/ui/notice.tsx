import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

import { cx } from "@/lib/cx";

import { type Tone, TONES } from "./tones";

const ICONS = { neutral: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

export function Notice({
  tone = "neutral",
  role,
  children,
}: {
  tone?: Tone;
  role?: "alert" | "status";
  children: ReactNode;
}) {
  const Icon = ICONS[tone];
  return (
    <div role={role} className={cx("flex gap-2 rounded-md px-3 py-2", TONES[tone])}>
      <Icon className="mt-0.5" />
      <div className="min-w-0 flex-1">{children}</div>
    </div>
  );
}
