import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";

import { Button } from "@/components/ui/button";
import { SelectField, TextField } from "@/components/ui/fields";
import { useUrlFilters } from "@/hooks/use-url-filters";
import { peopleQuery } from "@/lib/api/people";

const EVENTS = {
  "": "Any event",
  proposal: "Proposals",
  "proposal.approved": "Approvals",
  "proposal.denied": "Denials",
  action: "Actions",
  identity: "Identity",
  ticket: "Tickets",
  delivery: "Undelivered replies",
  mail: "Set-aside messages",
  person: "People",
  key: "Keys",
  policy: "Policy",
  execution: "Stops and starts",
  modes: "Modes",
  database: "Restores",
  trust: "Trust",
  session: "Sign-ins",
};

export function AuditFilters() {
  const [params, change] = useUrlFilters();
  const people = useQuery(peopleQuery).data ?? [];
  const onChange = (name: string) => (event: { target: { value: string } }) =>
    change({ [name]: event.target.value }, { replace: true });
  return (
    <div className="grid grid-cols-2 items-end gap-2 sm:flex sm:flex-wrap">
      <SelectField label="Event" value={params.get("event") ?? ""} onChange={onChange("event")}>
        {Object.entries(EVENTS).map(([event, name]) => (
          <option key={event} value={event}>
            {name}
          </option>
        ))}
      </SelectField>
      <SelectField label="Who" value={params.get("actor") ?? ""} onChange={onChange("actor")}>
        <option value="">Anyone</option>
        <option value="system">The system</option>
        <option value="owner">The owner</option>
        {people.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </SelectField>
      <TextField
        label="From"
        type="date"
        defaultValue={params.get("from") ?? ""}
        onChange={onChange("from")}
      />
      <TextField label="To" type="date" defaultValue={params.get("to") ?? ""} onChange={onChange("to")} />
      {["ticket", "customer"]
        .filter((name) => params.has(name))
        .map((name) => (
          <Button key={name} onClick={() => change({ [name]: null })}>
            One {name} <X aria-label="Remove filter" />
          </Button>
        ))}
    </div>
  );
}
