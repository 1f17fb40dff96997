import { useState } from "react";

import { useSession } from "@/lib/api/session";
import type { Ticket } from "@/lib/api/types";

import { SelectionBar } from "./selection-bar";
import { TicketRow } from "./ticket-row";
import { useRowKeys } from "./use-row-keys";

export function TicketList({ tickets, search }: { tickets: Ticket[]; search: string }) {
  const list = useRowKeys();
  const isReadOnly = useSession().role === "viewer";
  const [ticked, setTicked] = useState<string[]>([]);
  // Only what is still on screen: a ticket that left the list must not be closed unseen.
  const selected = tickets.filter((ticket) => ticked.includes(ticket.id));
  const toggle = (id: string) =>
    setTicked(ticked.includes(id) ? ticked.filter((other) => other !== id) : [...ticked, id]);

  const checkboxFor = (ticket: Ticket) => (
    <label className="-mr-2 flex items-center pr-1 pl-4 z-1">
      <input
        type="checkbox"
        aria-label={`Select ticket ${ticket.number}`}
        checked={ticked.includes(ticket.id)}
        onChange={() => toggle(ticket.id)}
        className="size-3.5 accent-brand"
      />
    </label>
  );

  return (
    <>
      <ul ref={list} aria-label="Tickets" className="isolate overflow-clip rounded-lg border bg-surface">
        {tickets.map((ticket) => (
          <TicketRow
            key={ticket.id}
            ticket={ticket}
            search={search}
            checkbox={!isReadOnly && checkboxFor(ticket)}
          />
        ))}
      </ul>
      {selected.length > 0 && (
        <SelectionBar
          selected={selected}
          onSelectAll={() => setTicked(tickets.map(({ id }) => id))}
          onClear={() => setTicked([])}
        />
      )}
    </>
  );
}
