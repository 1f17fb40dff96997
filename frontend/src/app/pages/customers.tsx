import { useNavigate } from "react-router";

import { CustomerMatches } from "@/components/customer-list";
import { SearchBox } from "@/components/search-box";
import { Page } from "@/components/ui/page";
import { useUrlFilters } from "@/hooks/use-url-filters";

export default function CustomersPage() {
  const [params, change] = useUrlFilters();
  const navigate = useNavigate();
  const words = params.get("q") ?? "";
  return (
    <Page title="Customers">
      <SearchBox label="Search customers" value={words} onSearch={(q) => change({ q }, { replace: true })} />
      <CustomerMatches
        words={words}
        onPick={({ id }) => void navigate(`/customers/${encodeURIComponent(id)}`)}
      />
      <p className="text-xs text-muted">
        At most 20 are shown. Search by name, company, address or id to find others.
      </p>
    </Page>
  );
}
