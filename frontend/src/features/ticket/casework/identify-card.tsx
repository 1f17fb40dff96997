import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import type { Evidence } from "@/lib/api/types";

import { CustomerPicker } from "./customer-picker";

export function IdentifyCard({ evidence }: { evidence: Evidence }) {
  const permission = evidence.permissions.pick_customer;
  return (
    <Card title="Which customer is this?">
      <Notice tone="warn">{evidence.ticket.identity?.how}</Notice>
      {permission?.allowed ? <CustomerPicker evidence={evidence} /> : <Notice>{permission?.why_not}</Notice>}
    </Card>
  );
}
