import { Page } from "@/components/ui/page";
import { AuditActions } from "@/features/audit/audit-actions";
import { AuditFilters } from "@/features/audit/audit-filters";
import { AuditLog } from "@/features/audit/audit-log";

export default function AuditPage() {
  return (
    <Page title="Audit log" actions={<AuditActions />}>
      <AuditFilters />
      <AuditLog />
    </Page>
  );
}
