import { ChevronRight, ExternalLink } from "lucide-react";
import type { ReactNode } from "react";

import type { Customer, Invoice } from "@/lib/api/types";
import { cx } from "@/lib/cx";
import { formatDate, formatMoney, humanise } from "@/lib/format";
import { webAddress } from "@/lib/web-address";

import { Badge } from "../ui/badge";
import { Card } from "../ui/card";
import { useExcerpt } from "./use-excerpt";

const STATUS_TONES = { paid: "neutral", open: "warn", void: "neutral", uncollectible: "bad" } as const;

const isUnpaid = ({ status }: Invoice) => status === "open" || status === "uncollectible";

function WhyUnpaid({ invoice: { failure_reason, next_attempt_at, due_at } }: { invoice: Invoice }) {
  const when = [
    due_at && `Due ${formatDate(due_at)}`,
    next_attempt_at && `Next attempt ${formatDate(next_attempt_at)}`,
  ].filter(Boolean);
  return (
    <>
      {failure_reason && (
        <span className="block font-medium text-bad">
          Payment failed: <bdi>{failure_reason}</bdi>
        </span>
      )}
      <span className="block text-xs text-muted">{when.join(" · ")}</span>
    </>
  );
}

function Lines({ invoice }: { invoice: Invoice }) {
  const { id, number, period_start, period_end, lines, currency } = invoice;
  const link = webAddress(invoice.url);
  const details = [
    number && id,
    period_start && period_end && `${formatDate(period_start)} to ${formatDate(period_end)}`,
  ].filter(Boolean);
  return (
    <div className="space-y-1 pr-4 pb-2.5 pl-9">
      {lines.length > 0 && (
        <ul aria-label={`Lines of ${number || id}`} className="space-y-1">
          {lines.map((line) => (
            <li key={line.id} className="flex justify-between gap-3">
              <span className="min-w-0">
                <bdi>{line.description || humanise(line.kind)}</bdi>
                {line.quantity !== null && line.quantity > 1 && (
                  <span className="whitespace-nowrap text-muted"> × {line.quantity.toLocaleString()}</span>
                )}
              </span>
              <span className="tabular-nums">{formatMoney(line.amount, currency)}</span>
            </li>
          ))}
        </ul>
      )}
      <p className="flex flex-wrap justify-between gap-x-3 text-xs text-muted">
        <span className="min-w-0">{details.join(" · ")}</span>
        {link && (
          <a className="link inline-flex items-center gap-1" href={link} target="_blank" rel="noreferrer">
            Open the invoice <ExternalLink className="size-3!" />
          </a>
        )}
      </p>
    </div>
  );
}

function Row({ invoice, isInQuestion }: { invoice: Invoice; isInQuestion: boolean }) {
  return (
    <details open={isInQuestion} className={cx("group border-t", isInQuestion && "bg-accent-soft")}>
      <summary className="flex list-none gap-1 px-4 py-2 -outline-offset-2">
        <ChevronRight className="mt-0.5 text-muted group-open:rotate-90" />
        <span className="min-w-0 flex-1">
          <span className="flex flex-wrap items-baseline gap-x-2">
            <bdi className="min-w-0 font-medium">{invoice.number || invoice.id}</bdi>
            <time dateTime={invoice.issued_at} className="text-muted">
              {formatDate(invoice.issued_at)}
            </time>
            <Badge tone={STATUS_TONES[invoice.status]}>{humanise(invoice.status)}</Badge>
            {isInQuestion && <span className="text-xs font-semibold text-accent">In question</span>}
          </span>
          {isUnpaid(invoice) && <WhyUnpaid invoice={invoice} />}
        </span>
        <span className={cx("pl-2 font-medium tabular-nums", invoice.status === "void" && "line-through")}>
          {formatMoney(invoice.total, invoice.currency)}
        </span>
      </summary>
      <Lines invoice={invoice} />
    </details>
  );
}

interface Props {
  customer: Customer;
  /** How many are shown at first, besides those that are unpaid or in question. */
  newest: number;
  inQuestion?: (string | null)[];
  /** Leads to the invoices that `customer` does not hold. */
  older: ReactNode;
}

export function InvoicesCard({
  customer: { invoices, invoice_count },
  newest,
  inQuestion = [],
  older,
}: Props) {
  const { shown, toggle } = useExcerpt(
    invoices,
    "invoices",
    (invoice, index) => index < newest || isUnpaid(invoice) || inQuestion.includes(invoice.id),
  );
  if (invoices.length === 0) return null;
  return (
    <Card title="Invoices" flush aside={toggle}>
      {shown.map((invoice) => (
        <Row key={invoice.id} invoice={invoice} isInQuestion={inQuestion.includes(invoice.id)} />
      ))}
      {shown.length === invoices.length && invoice_count > invoices.length && (
        <div className="border-t px-4 py-3">{older}</div>
      )}
    </Card>
  );
}
