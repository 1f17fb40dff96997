import { useEffect, useState } from "react";

import { companyQuery, policyChangeQuery, statusQuery } from "@/lib/api/company";
import { kindsQuery } from "@/lib/api/kinds";
import { peopleQuery } from "@/lib/api/people";
import { keys, refresh } from "@/lib/api/query-client";
import { coalesce } from "@/lib/coalesce";

import { type Connection, followChanges } from "./change-stream";

const ANY = "*";
const changed = new Set<string>();

const refreshTickets = coalesce(() => {
  const stale = changed.has(ANY) ? [keys.tickets] : Array.from(changed, keys.ticket);
  changed.clear();
  return Promise.all(stale.map(refresh));
}, 50);

// On a busy desk some ticket is always changing, and every change touches the lists.
const refreshLists = coalesce(() => refresh(keys.lists), 750);

// A change to people, keys or the policy is announced as a change to any ticket, since it decides who may do what.
const STANDING = [peopleQuery, companyQuery, kindsQuery, statusQuery, policyChangeQuery].map(
  ({ queryKey }) => queryKey,
);
const refreshStanding = coalesce(
  () => Promise.all([keys.session, keys.policy, ...STANDING].map(refresh)),
  750,
);

/** Refreshes whatever is on screen as tickets, people and the policy change. Call it once. */
export function useLiveUpdates() {
  const [connection, setConnection] = useState<Connection>("live");
  useEffect(
    () =>
      followChanges({
        onChange(ticketIds) {
          for (const id of ticketIds ?? [ANY]) changed.add(id);
          refreshTickets();
          refreshLists();
          if (ticketIds === null) refreshStanding();
        },
        onConnection(next) {
          setConnection(next);
          // A stream does not say why it ended. The session may have.
          if (next === "lost") void refresh(keys.session);
        },
      }),
    [],
  );
  return connection;
}
