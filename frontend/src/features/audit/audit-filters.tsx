import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";

import { Button } from "@/components/ui/button";
import { SelectField } from "@/components/ui/fields";
import { useUrlFilters } from "@/hooks/use-url-filters";
import { peopleQuery } from "@/lib/api/people";
import { eventName } from "@/lib/labels";
import { personOptions } from "@/lib/people";

import { DayFilter } from "./day-filter";
import { usableDay } from "./days";

const EVENTS = {
  "": "Any event",
  proposal: "Proposals",
  "proposal.approved": "Approvals",
  "proposal.denied": "Denials",
  "proposal.voided": "Voided proposals",
  "action.undone": "Undone approvals",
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

const ACTORS = { "": "Anyone", system: "The system", owner: "The owner", terminal: "A terminal" };

interface ChoiceProps {
  label: string;
  options: (readonly [value: string, name: string])[];
  value: string;
  /** A link can apply a value that is not among the options. */
  nameOfOther: string;
  onChange: (value: string) => void;
}

function Choice({ label, options, value, nameOfOther, onChange }: ChoiceProps) {
  return (
    <SelectField label={label} value={value} onChange={({ target }) => onChange(target.value)}>
      {options.map(([option, name]) => (
        <option key={option} value={option}>
          {name}
        </option>
      ))}
      {!options.some(([option]) => option === value) && <option value={value}>{nameOfOther}</option>}
    </SelectField>
  );
}

export function AuditFilters() {
  const [params, change] = useUrlFilters();
  const people = useQuery(peopleQuery).data ?? [];
  const [event, actor] = [params.get("event") ?? "", params.get("actor") ?? ""];
  const onChange = (name: string) => (value: string) => change({ [name]: value }, { replace: true });
  return (
    <div className="grid grid-cols-2 items-end gap-2 sm:flex sm:flex-wrap">
      <Choice
        label="Event"
        options={Object.entries(EVENTS)}
        value={event}
        nameOfOther={eventName(event)}
        onChange={onChange("event")}
      />
      <Choice
        label="Who"
        options={[...Object.entries(ACTORS), ...personOptions(people)]}
        value={actor}
        nameOfOther={actor}
        onChange={onChange("actor")}
      />
      <DayFilter label="From" day={usableDay(params.get("from"))} onChange={onChange("from")} />
      <DayFilter label="To" day={usableDay(params.get("to"))} onChange={onChange("to")} />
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
