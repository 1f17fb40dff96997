import { RoleBadge } from "@/components/status-badge";
import { Card } from "@/components/ui/card";
import { DialogButton } from "@/components/ui/dialog-button";
import { Form } from "@/components/ui/form";
import { useSession } from "@/lib/api/session";
import type { Customer } from "@/lib/api/types";

import { useRemoveContact } from "./api";

export function ContactsCard({ customer }: { customer: Customer }) {
  const remove = useRemoveContact(customer.id);
  const isReadOnly = useSession().role === "viewer";
  return (
    <Card title="Contacts">
      {customer.contacts.length === 0 && (
        <p className="text-muted">Nobody else may write for this account.</p>
      )}
      {customer.contacts.map(({ name, email, role }) => (
        <div key={email} className="flex items-center justify-between gap-2">
          <p className="min-w-0">
            {name} <RoleBadge role={role} /> <span className="block text-xs text-muted">{email}</span>
          </p>
          {!isReadOnly && (
            <DialogButton variant="quiet" label="Remove" title={`Remove ${name}`}>
              {() => (
                <Form submitLabel="Remove contact" request={remove} onSubmit={() => remove.mutate(email)}>
                  <p>{email} will no longer write for this account.</p>
                </Form>
              )}
            </DialogButton>
          )}
        </div>
      ))}
    </Card>
  );
}
