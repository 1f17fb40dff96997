import type { ReactNode } from "react";

import { Notice } from "@/components/ui/notice";
import type { Schemas, Step } from "@/lib/api/types";
import { cx } from "@/lib/cx";
import { formatDateTime, formatMoney } from "@/lib/format";

function prorationOf({ amount, currency }: Schemas["Sum"]) {
  const size = formatMoney(amount.replace("-", ""), currency);
  return amount.startsWith("-") ? `${size} off the next invoice` : `${size} added to the next invoice`;
}

function Effect({ effect }: { effect: Schemas["EffectView"] }) {
  const { before, after, takes_effect_at, new_amount, interval, proration, previewed_at } = effect;
  const source = previewed_at ? `, by Stripe's preview of ${formatDateTime(previewed_at)}` : "";
  const rows = {
    Before: before,
    After: after,
    When: takes_effect_at ? formatDateTime(takes_effect_at) : "Now",
    "New price":
      new_amount && `${formatMoney(new_amount.amount, new_amount.currency)} a ${interval}, before tax`,
    Proration: proration && `${prorationOf(proration)}${source}`,
  };
  return (
    <dl className="grid grid-cols-[4.5rem_minmax(0,1fr)] gap-x-2 gap-y-1 rounded-md border px-3 py-2">
      {Object.entries(rows).map(
        ([name, value]) =>
          value && (
            <div key={name} className="contents">
              <dt className="text-muted">{name}</dt>
              <dd className={cx(name !== "Before" && "font-medium")}>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Reasons({ reasons }: { reasons: string[] }) {
  if (reasons.length === 0) return null;
  return (
    <ul aria-label="Reasons" className="list-disc space-y-1 pl-4 marker:text-edge">
      {reasons.map((reason) => (
        <li key={reason}>{reason}</li>
      ))}
    </ul>
  );
}

interface Props {
  steps: Step[];
  prominent?: boolean;
  buttonsFor?: (step: Step, place: number) => ReactNode;
}

/** Each action with what it changes, when, and why, in the server's words. */
export function ActionSteps({ steps, prominent, buttonsFor }: Props) {
  const isOne = steps.length === 1;
  return (
    <ol aria-label="Actions" className="divide-y">
      {steps.map((step, place) => (
        <li key={step.target} className="space-y-2 py-3 first:pt-0 last:pb-0">
          <p
            className={cx(
              "font-semibold",
              prominent && "leading-snug tracking-tight",
              prominent && (isOne ? "text-lg" : "text-base"),
            )}
          >
            {!isOne && <span className="text-muted">{place + 1}. </span>}
            {step.label}
          </p>
          {step.effect && <Effect effect={step.effect} />}
          {step.obstacle ? (
            <Notice tone="warn">{step.reasons.join(" ")}</Notice>
          ) : (
            <Reasons reasons={step.reasons} />
          )}
          {buttonsFor?.(step, place)}
        </li>
      ))}
    </ol>
  );
}
