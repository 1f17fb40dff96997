import { useQuery } from "@tanstack/react-query";

import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { DialogButton } from "@/components/ui/dialog-button";
import { Empty } from "@/components/ui/empty";
import { Loaded } from "@/components/ui/loaded";
import { peopleQuery, signInMethodsQuery } from "@/lib/api/people";
import { useSession } from "@/lib/api/session";
import type { Person } from "@/lib/api/types";
import { humanise } from "@/lib/format";

import { EditPersonForm, InviteForm, NewLinkForm, ResetCodeForm } from "./person-forms";

function Row({ person, canManage }: { person: Person; canManage: boolean }) {
  const provider = useQuery(signInMethodsQuery).data?.provider;
  const isSelf = useSession().id === person.id;
  const waysIn = [
    provider?.issuer === person.issuer && provider.name,
    person.has_password && (person.has_code ? "password and code" : "password"),
  ];
  return (
    <li className="flex flex-wrap items-center gap-x-2 border-t px-4 py-2">
      <p className="min-w-48 flex-1">
        <span className="mr-1 font-medium">{person.name}</span> <Badge>{humanise(person.role)}</Badge>{" "}
        {person.disabled && <Badge tone="bad">Disabled</Badge>}
        {!person.disabled && !person.joined && <Badge tone="warn">Invited</Badge>}
        <span className="block text-xs text-muted">
          {[person.email, ...waysIn].filter(Boolean).join(" · ")}
        </span>
      </p>
      {canManage && (
        <div className="-mr-2 flex">
          {person.has_code && !isSelf && (
            <DialogButton variant="quiet" label="Reset code" title={`Reset the code of ${person.name}?`}>
              {() => <ResetCodeForm person={person} />}
            </DialogButton>
          )}
          <DialogButton variant="quiet" label="New link" title={`New link for ${person.name}`}>
            {() => <NewLinkForm person={person} />}
          </DialogButton>
          <DialogButton variant="quiet" label="Edit" title={`Edit ${person.name}`}>
            {(close) => <EditPersonForm person={person} onDone={close} />}
          </DialogButton>
        </div>
      )}
    </li>
  );
}

export function PeopleCard({ canManage }: { canManage: boolean }) {
  const query = useQuery(peopleQuery);
  const invite = (
    <DialogButton label="Invite" title="Invite a person" className="text-sm text-ink">
      {() => <InviteForm />}
    </DialogButton>
  );
  return (
    <Card title="People" flush aside={canManage && invite}>
      <Loaded query={query}>
        {(people) =>
          people.length > 0 ? (
            <ul>
              {people.map((person) => (
                <Row key={person.id} person={person} canManage={canManage} />
              ))}
            </ul>
          ) : (
            <Empty title="Nobody has an account yet">
              Invite yourself first. The owner's link never counts as one of two approvers.
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}
