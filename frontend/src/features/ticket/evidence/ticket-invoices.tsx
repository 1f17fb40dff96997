import { Link } from "react-router";

import { InvoicesCard } from "@/components/account/invoices-card";
import type { Evidence } from "@/lib/api/types";

export function TicketInvoices({ evidence: { ticket, customer } }: { evidence: Evidence }) {
  if (!customer) return null;
  const actions = ticket.proposal?.actions ?? [];
  const charges = customer.billing.filter(({ id }) => actions.some(({ charge_id }) => charge_id === id));
  return (
    <InvoicesCard
      customer={customer}
      newest={2}
      inQuestion={charges.map(({ invoice_id }) => invoice_id)}
      older={
        <Link className="link" to={`/customers/${encodeURIComponent(customer.id)}`}>
          All {customer.invoice_count.toLocaleString()} invoices
        </Link>
      }
    />
  );
}
