import { useState } from "react";
import { Link } from "react-router";

import { LedgerTable } from "@/components/ledger-table";
import { Card } from "@/components/ui/card";
import type { Evidence } from "@/lib/api/types";

import { excerptOf, markEntries } from "./ledger-marks";

export function LedgerCard({ evidence: { ticket, customer, history } }: { evidence: Evidence }) {
  const [isWhole, setWhole] = useState(false);
  if (!customer) return null;

  const entries = [...customer.reserved, ...customer.billing];
  if (entries.length === 0 && customer.subscription_count > 0) return null;
  const marks = markEntries(
    entries,
    ticket.proposal?.actions.map(({ charge_id }) => charge_id) ?? [],
    history.flatMap(({ actions }) => actions.map(({ reference }) => reference)),
  );
  const excerpt = excerptOf(entries, marks);
  const toggle = (
    <button type="button" className="link" onClick={() => setWhole(!isWhole)}>
      {isWhole ? "Show fewer" : `Show ${customer.next_cursor ? "" : "all "}${entries.length} entries`}
    </button>
  );
  return (
    <Card title="Ledger" flush aside={excerpt.length < entries.length && toggle}>
      <LedgerTable entries={isWhole ? entries : excerpt} invoices={customer.invoices} marks={marks} />
      {isWhole && customer.next_cursor && (
        <p className="border-t px-4 py-3">
          <Link className="link" to={`/customers/${encodeURIComponent(customer.id)}`}>
            All {customer.billing_count.toLocaleString()} entries
          </Link>
        </p>
      )}
    </Card>
  );
}
