import { ShieldCheck, ShieldQuestionMark } from "lucide-react";
import { Link } from "react-router";

import { AccountBadge, RoleBadge } from "@/components/status-badge";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import type { Evidence } from "@/lib/api/types";
import { formatPrice, planTitle } from "@/lib/format";

import { CustomerPicker } from "../casework/customer-picker";
import { VouchForm } from "../casework/vouch-form";
import { TicketDialogButton } from "../dialogs";

export function CustomerCard({ evidence }: { evidence: Evidence }) {
  const { ticket, customer, permissions } = evidence;
  if (!customer) return null;
  const address = ticket.requester?.email?.toLowerCase();
  const writer = customer.contacts.find(({ email }) => email.toLowerCase() === address);
  return (
    <Card
      title="Customer"
      aside={
        <>
          {planTitle(customer, customer.plan)}
          {customer.monthly_amount !== null && ` · ${formatPrice(customer)} a month`}{" "}
          <AccountBadge status={customer.status} />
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
        {ticket.identity?.role && <RoleBadge role={ticket.identity.role} />}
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
      {writer && (
        <p className="text-muted">
          From the address of <bdi className="font-medium text-ink">{writer.name || writer.email}</bdi>
          {ticket.identity?.role === "member" && ", who may not ask about money or subscriptions"}.
        </p>
      )}
    </Card>
  );
}
