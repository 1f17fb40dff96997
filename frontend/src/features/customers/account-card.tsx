import { AccountBadge } from "@/components/status-badge";
import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import type { Customer } from "@/lib/api/types";
import { formatPrice, planTitle } from "@/lib/format";

export function AccountCard({ customer }: { customer: Customer }) {
  return (
    <Card title="Account" aside={<AccountBadge status={customer.status} />}>
      <Facts
        rows={[
          ["Id", customer.id],
          ["Company", customer.company || "None"],
          ["E-mail", customer.email],
          ["Plan", planTitle(customer, customer.plan)],
          ["Each month", formatPrice(customer)],
        ]}
      />
    </Card>
  );
}
