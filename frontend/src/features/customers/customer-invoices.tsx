import { InvoicesCard } from "@/components/account/invoices-card";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/error-notice";
import type { Customer } from "@/lib/api/types";

import { useOlderInvoices } from "./api";

export function CustomerInvoices({ customer }: { customer: Customer }) {
  const older = useOlderInvoices(customer);
  return (
    <InvoicesCard
      customer={{ ...customer, invoices: [...customer.invoices, ...(older.data ?? [])] }}
      newest={6}
      older={
        <>
          <ErrorNotice error={older.error} />
          <Button disabled={older.isFetching} onClick={() => void older.fetchNextPage()}>
            Show older invoices
          </Button>
        </>
      }
    />
  );
}
