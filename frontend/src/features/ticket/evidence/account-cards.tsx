import { Link } from "react-router";

import { FactsCard } from "@/components/account/facts-card";
import { InvoicesCard } from "@/components/account/invoices-card";
import { SubscriptionsCard } from "@/components/account/subscriptions-card";
import type { Evidence } from "@/lib/api/types";

import { LedgerCard } from "./ledger-card";

/** The account, with what the proposal is about marked. */
export function AccountCards({ evidence }: { evidence: Evidence }) {
  const { ticket, customer } = evidence;
  if (!customer) return null;
  const actions = ticket.proposal?.actions ?? [];
  const charges = customer.billing.filter(({ id }) => actions.some(({ charge_id }) => charge_id === id));
  return (
    <>
      <SubscriptionsCard
        customer={customer}
        inQuestion={actions.map(({ subscription_id }) => subscription_id)}
      />
      <LedgerCard evidence={evidence} />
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
      <FactsCard customer={customer} />
    </>
  );
}
