import type { Entry, Invoice } from "@/lib/api/types";
import { cx } from "@/lib/cx";
import { formatDate, formatDateTime, formatMoney, humanise } from "@/lib/format";

import { Badge } from "./ui/badge";
import { Empty } from "./ui/empty";
import { type Tone, TONES } from "./ui/tones";

export interface Mark {
  label: string;
  tone: Tone;
}

const STATUS_TONES = { pending: "warn", failed: "bad", disputed: "bad", approved: "accent" } as const;

const isUnpaid = ({ status }: Entry) => status === "approved" || status === "pending";

/** `refunded` counts what is only promised too, since that cannot be refunded again. */
function detailsOf(entry: Entry, hasUnpaidRefund: boolean, invoiceNames: Map<string, string | null>) {
  return [
    `${humanise(entry.kind)} ${entry.id}`,
    entry.refunds_id && `of ${entry.refunds_id}`,
    entry.invoice_id && `invoice ${invoiceNames.get(entry.invoice_id) || entry.invoice_id}`,
    entry.is_duplicate && (entry.duplicate_of ? `repeats ${entry.duplicate_of}` : "tagged as a duplicate"),
    Number(entry.refunded) > 0 &&
      `${entry.refunded} ${hasUnpaidRefund ? "refunded or still to be paid" : "refunded"}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function Row({ entry, details, mark }: { entry: Entry; details: string; mark: Mark | undefined }) {
  const goesBack = entry.kind === "refund" || entry.kind === "credit";
  return (
    <tr className={cx("align-baseline *:py-1.5", mark && TONES[mark.tone])}>
      <td className="w-px whitespace-nowrap text-muted max-sm:pr-0 max-sm:text-xs">
        <time dateTime={entry.occurred_at} title={formatDateTime(entry.occurred_at)}>
          {formatDate(entry.occurred_at)}
        </time>
      </td>
      <td className="wrap-anywhere">
        <div className="flex flex-wrap items-baseline gap-x-2">
          <bdi className="text-ink">{entry.description}</bdi>
          {entry.status !== "completed" && (
            <Badge tone={STATUS_TONES[entry.status]}>{humanise(entry.status)}</Badge>
          )}
          {entry.paid_nobody && <Badge tone="bad">Trial: paid nobody</Badge>}
          {mark && <span className="text-xs font-semibold">{mark.label}</span>}
        </div>
        <div className="text-xs text-muted">{details}</div>
      </td>
      <td
        className={cx(
          "text-right whitespace-nowrap",
          entry.status === "failed" ? "text-muted line-through" : "text-ink",
          mark && "font-semibold",
        )}
      >
        {goesBack && "−"}
        {formatMoney(entry.amount, entry.currency)}
      </td>
    </tr>
  );
}

interface Props {
  entries: Entry[];
  invoices: Invoice[];
  marks?: Map<string, Mark>;
}

export function LedgerTable({ entries, invoices, marks }: Props) {
  if (entries.length === 0) return <Empty title="Nothing has been charged" />;
  const awaitingRefunds = new Set(entries.filter(isUnpaid).map(({ refunds_id }) => refunds_id));
  const invoiceNames = new Map(invoices.map(({ id, number }) => [id, number]));
  return (
    <table className="data-table">
      <thead className="sr-only">
        <tr>
          <th scope="col">Date</th>
          <th scope="col">Entry</th>
          <th scope="col">Amount</th>
        </tr>
      </thead>
      <tbody>
        {entries.map((entry) => (
          <Row
            key={entry.id}
            entry={entry}
            details={detailsOf(entry, awaitingRefunds.has(entry.id), invoiceNames)}
            mark={marks?.get(entry.id)}
          />
        ))}
      </tbody>
    </table>
  );
}
