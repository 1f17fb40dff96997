import { Link, useParams } from "react-router";

import { FactsCard } from "@/components/account/facts-card";
import { SubscriptionsCard } from "@/components/account/subscriptions-card";
import { LedgerTable } from "@/components/ledger-table";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { AccountCard } from "@/features/customers/account-card";
import { useCustomer } from "@/features/customers/api";
import { ContactsCard } from "@/features/customers/contacts-card";
import { CustomerInvoices } from "@/features/customers/customer-invoices";
import { EraseButton } from "@/features/customers/erase-button";
import { PastTicketsCard } from "@/features/customers/past-tickets-card";
import { CustomerTickets } from "@/features/queue/customer-tickets";

export default function CustomerPage() {
  const { id = "" } = useParams();
  const query = useCustomer(id);
  return (
    <Page
      title={query.data?.erased ? "Erased customer" : (query.data?.name ?? "Customer")}
      actions={
        <>
          <Link className="link mr-1 py-1.5" to={`/audit?${new URLSearchParams({ customer: id })}`}>
            Audit entries
          </Link>
          {query.data && <EraseButton customer={query.data} />}
        </>
      }
    >
      <Loaded query={query}>
        {(customer) => (
          <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-[22rem_minmax(0,1fr)]">
            <div className="space-y-3">
              <AccountCard customer={customer} />
              <FactsCard customer={customer} />
              <ContactsCard customer={customer} />
              <PastTicketsCard tickets={customer.past_tickets} />
            </div>
            <div className="space-y-3">
              <SubscriptionsCard customer={customer} />
              <CustomerInvoices customer={customer} />
              <Card title="Ledger" flush>
                <LedgerTable
                  entries={[...customer.reserved, ...customer.billing]}
                  invoices={customer.invoices}
                />
                {query.hasNextPage && (
                  <div className="border-t px-4 py-3">
                    <Button disabled={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
                      Show older entries
                    </Button>
                  </div>
                )}
              </Card>
              <CustomerTickets customerId={customer.id} />
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}
