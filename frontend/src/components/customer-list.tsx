import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { useDebounced } from "@/hooks/use-debounced";
import { api, unwrap } from "@/lib/api/client";
import type { CustomerSummary } from "@/lib/api/types";
import { humanise } from "@/lib/format";

import { AccountBadge } from "./status-badge";
import { Loaded } from "./ui/loaded";

type OnPick = (customer: CustomerSummary) => void;

export function CustomerList({ customers, onPick }: { customers: CustomerSummary[]; onPick: OnPick }) {
  return (
    <ul className="divide-y overflow-clip rounded-md border bg-surface">
      {customers.map((customer) => (
        <li key={customer.id}>
          <button
            type="button"
            onClick={() => onPick(customer)}
            className="flex w-full items-center gap-2 px-3 py-2 text-left -outline-offset-2 hover:bg-subtle"
          >
            <span className="min-w-0 flex-1">
              <bdi className="font-medium">{customer.name}</bdi>{" "}
              <bdi className="text-muted">{customer.company}</bdi>
              <span className="block text-xs text-muted">
                {customer.email} · {customer.id} · {humanise(customer.plan)}
              </span>
            </span>
            <AccountBadge status={customer.status} />
          </button>
        </li>
      ))}
    </ul>
  );
}

/** The customers that match `words`, fetched once the typing pauses. */
export function CustomerMatches({ words, onPick }: { words: string; onPick: OnPick }) {
  const q = useDebounced(words.trim());
  const query = useQuery({
    queryKey: ["customer-search", q],
    queryFn: () => unwrap(api.GET("/api/v1/customers", { params: { query: { q } } })),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={query}>
      {(customers) =>
        customers.length > 0 ? (
          <CustomerList customers={customers} onPick={onPick} />
        ) : (
          <p className="text-muted">
            {q ? "No customer matches." : "Search by name, company, address or id."}
          </p>
        )
      }
    </Loaded>
  );
}
