import { useQuery } from "@tanstack/react-query";
import { ListFilter, X } from "lucide-react";
import { useState } from "react";

import { SearchBox } from "@/components/search-box";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/select";
import { useUrlFilters } from "@/hooks/use-url-filters";
import { useKinds } from "@/lib/api/kinds";
import { peopleQuery } from "@/lib/api/people";
import { cx } from "@/lib/cx";
import { humanise } from "@/lib/format";
import { personOptions } from "@/lib/people";

import { INTENTS, tabOf } from "./view";

export function QueueFilters() {
  const [params, change] = useUrlFilters();
  const [isUnfolded, setUnfolded] = useState(false);
  const people = useQuery(peopleQuery).data ?? [];
  const kinds = useKinds();
  const tab = tabOf(params);
  const bind = (name: string) => ({
    value: params.get(name),
    onChange: (value: string) => change({ [name]: value }),
  });

  return (
    <div className="flex flex-wrap gap-2">
      <SearchBox
        label="Search tickets"
        value={params.get("q") ?? ""}
        onSearch={(q) => change({ q }, { replace: true })}
      />
      <Button className="sm:hidden" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
        <ListFilter /> Filters
      </Button>
      <div className={cx("flex flex-wrap gap-2", !isUnfolded && "max-sm:hidden")}>
        <Select
          label="Action"
          {...bind("action")}
          options={[["", "Any action"], ...kinds.map(({ kind, title }) => [kind, title] as const)]}
        />
        <Select
          label="Topic"
          {...bind("intent")}
          options={[["", "Any topic"], ...INTENTS.map((intent) => [intent, humanise(intent)] as const)]}
        />
        <Select
          label="Flags"
          {...bind("flagged")}
          options={[
            ["", "Any flags"],
            ["yes", "Flagged"],
            ["no", "Not flagged"],
          ]}
        />
        <Select
          label="Messages"
          {...bind("new")}
          options={[
            ["", "Any messages"],
            ["yes", "New message"],
          ]}
        />
        {tab.id !== "mine" && (
          <Select
            label="Assignee"
            {...bind("assignee")}
            options={[["", "Any assignee"], ["none", "Unassigned"], ...personOptions(people)]}
          />
        )}
        <Select
          label="Order"
          {...bind("order")}
          value={params.get("order") ?? tab.order}
          options={[
            ["oldest", "Oldest first"],
            ["newest", "Newest first"],
          ]}
        />
      </div>
      {params.has("customer") && (
        <Button onClick={() => change({ customer: null })}>
          Customer {params.get("customer")} <X aria-label="Remove filter" />
        </Button>
      )}
    </div>
  );
}
