import type { Customer } from "@/lib/api/types";

import { RevealedText } from "../revealed-text";
import { Badge } from "../ui/badge";
import { Card } from "../ui/card";
import { useExcerpt } from "./use-excerpt";

const FIRST_SHOWN = 8;

export function FactsCard({ customer: { facts, fact_count } }: { customer: Customer }) {
  const { shown, toggle } = useExcerpt(facts, "facts", (_, index) => index < FIRST_SHOWN);
  if (facts.length === 0) return null;
  return (
    <Card title="Facts" aside={toggle}>
      <dl className="space-y-1.5">
        {shown.map(({ label, value, audience }, index) => (
          <div key={index} className="flex flex-wrap justify-between gap-x-6">
            <dt className="min-w-0 text-muted">
              <bdi>{label}</bdi> {audience !== "public" && <Badge tone="warn">Internal</Badge>}
            </dt>
            <dd dir="auto" className="min-w-0">
              <RevealedText text={value} />
            </dd>
          </div>
        ))}
      </dl>
      {shown.length === facts.length && fact_count > facts.length && (
        <p className="text-muted">These are the first of {fact_count.toLocaleString()}.</p>
      )}
    </Card>
  );
}
