import { useMutation } from "@tanstack/react-query";
import { ArrowLeft } from "lucide-react";
import { Link, useNavigate, useSearchParams } from "react-router";

import { Button } from "@/components/ui/button";
import { useHotkey } from "@/hooks/use-hotkey";
import { useKinds } from "@/lib/api/kinds";
import { useSession } from "@/lib/api/session";

import { fetchPage } from "./api";
import { type Place, queryOf, tabOf } from "./view";

/** Walks the queue that a ticket was opened from. It asks at each step, so it skips what others have decided. */
export function QueueStepper({ number }: { number: number }) {
  const [params] = useSearchParams();
  const navigate = useNavigate();
  const query = { ...queryOf(params, useSession().id, useKinds()), limit: 1 };
  const queue = { pathname: "/", search: params.toString() };
  const neighbour = useMutation({ mutationFn: (place: Place) => fetchPage(query, place) });

  const step = (place: Place) =>
    neighbour.mutate(place, {
      onSettled: (page) => {
        const ticket = page?.tickets[0];
        void navigate(ticket ? { ...queue, pathname: `/tickets/${ticket.id}` } : queue);
      },
    });
  useHotkey("u", () => void navigate(queue));

  return (
    <nav aria-label="Queue" className="-mr-2 flex items-center">
      <Link
        to={queue}
        aria-keyshortcuts="u"
        className="mr-auto flex min-h-8 items-center gap-1.5 text-muted hover:text-ink"
      >
        <ArrowLeft /> {tabOf(params).name}
      </Link>
      <Button variant="quiet" hotkey="k" onClick={() => step({ before: String(number) })}>
        Previous
      </Button>
      <Button variant="quiet" hotkey="j" onClick={() => step({ after: String(number) })}>
        Next
      </Button>
    </nav>
  );
}
