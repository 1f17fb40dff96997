import { ShieldCheck, ShieldQuestionMark } from "lucide-react";
import { Link } from "react-router";

import { AccountBadge, RoleBadge } from "@/components/status-badge";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import type { Customer, Evidence, Ticket } from "@/lib/api/types";
import { formatPrice, planTitle } from "@/lib/format";

import { CustomerPicker } from "../casework/customer-picker";
import { VouchForm } from "../casework/vouch-form";
import { TicketDialogButton } from "../dialogs";

function Writer({ ticket: { identity, requester }, customer }: { ticket: Ticket; customer: Customer }) {
  if (!identity?.role) return null;
  const contact = customer.contacts.find(
    ({ email }) => email.toLowerCase() === requester?.email?.toLowerCase(),
  );
  return (
    <p className="mb-1">
      {identity.proof === "verified" ? "From" : "Claims to be"}{" "}
      <bdi className="font-medium">{contact ? contact.name || contact.email : customer.name}</bdi>{" "}
      <RoleBadge role={identity.role} />{" "}
      {identity.role === "member" && (
        <span className="text-muted">May not ask about money or subscriptions.</span>
      )}
    </p>
  );
}

export function CustomerCard({ evidence }: { evidence: Evidence }) {
  const { ticket, customer, permissions } = evidence;
  if (!customer) return null;
  const hasOnePrice = customer.monthly_amount !== null && customer.subscription_count === 0;
  return (
    <Card
      title="Customer"
      aside={
        <>
          {planTitle(customer, customer.plan)}
          {hasOnePrice && ` · ${formatPrice(customer)} a month`} <AccountBadge status={customer.status} />
        </>
      }
    >
      <p className="mb-1 text-muted">
        <Link className="link font-medium" to={`/customers/${encodeURIComponent(customer.id)}`}>
          {customer.name}
        </Link>
        {" · "}
        {[customer.company, customer.email, customer.id].filter(Boolean).join(" · ")}
      </p>
      <Writer ticket={ticket} customer={customer} />
      <div className="-mb-1.5 flex flex-wrap items-center gap-x-2">
        {ticket.identity?.proof === "verified" ? (
          <Badge tone="good">
            <ShieldCheck /> Verified
          </Badge>
        ) : (
          <Badge tone="warn">
            <ShieldQuestionMark /> Only claimed
          </Badge>
        )}
        <p className="min-w-32 flex-1 py-1.5">{ticket.identity?.how}</p>
        <div className="-mr-2 ml-auto flex">
          {permissions.vouch?.allowed && (
            <TicketDialogButton variant="quiet" label="Vouch" title="Vouch for the requester">
              {(now, close) => <VouchForm evidence={now} customer={customer} onDone={close} />}
            </TicketDialogButton>
          )}
          {permissions.pick_customer?.allowed && (
            <TicketDialogButton
              variant="quiet"
              label="Change"
              aria-label="Change the customer"
              title="Change the customer"
            >
              {(now, close) => <CustomerPicker evidence={now} onDone={close} />}
            </TicketDialogButton>
          )}
        </div>
      </div>
    </Card>
  );
}
