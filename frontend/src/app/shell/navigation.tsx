import { useQuery } from "@tanstack/react-query";
import {
  BookOpen,
  Building2,
  ChartColumn,
  History,
  Inbox,
  Keyboard,
  ListChecks,
  Mail,
  MessageCircleQuestion,
  ScrollText,
  Shield,
  Users,
} from "lucide-react";
import { Link, useLocation } from "react-router";

import { Badge } from "@/components/ui/badge";
import { DialogButton } from "@/components/ui/dialog-button";
import { OwnSignInButton } from "@/features/auth/own-sign-in-button";
import { SignOutButton } from "@/features/auth/sign-out-button";
import { statusQuery } from "@/lib/api/company";
import { mailCountsQuery } from "@/lib/api/mail";
import { useIsAtLeast, useSession } from "@/lib/api/session";
import { humanise } from "@/lib/format";

import { KeyHelp } from "./key-help";
import { ThemeButton } from "./theme-button";

const SECTIONS = [
  { to: "/", name: "Queue", Icon: Inbox },
  { to: "/actions", name: "Open actions", Icon: ListChecks },
  { to: "/mail", name: "Mail", Icon: Mail },
  { to: "/customers", name: "Customers", Icon: Building2 },
  { to: "/policy", name: "Policy and docs", Icon: BookOpen },
  { to: "/gaps", name: "Gaps", Icon: MessageCircleQuestion },
  { to: "/guard", name: "Guard", Icon: Shield },
  { to: "/insights", name: "Insights", Icon: ChartColumn },
  { to: "/backtests", name: "Backtests", Icon: History, isForLeads: true },
  { to: "/audit", name: "Audit log", Icon: ScrollText },
  { to: "/people", name: "People and keys", Icon: Users },
];

export function Navigation({ onNavigate }: { onNavigate?: () => void }) {
  const session = useSession();
  const isLead = useIsAtLeast("lead");
  const status = useQuery(statusQuery).data;
  const mail = useQuery(mailCountsQuery).data;
  const waiting: Record<string, number | undefined> = {
    "/actions": status?.actions_for_people,
    "/mail": mail && mail.set_aside + mail.stuck,
  };
  const { pathname } = useLocation();
  const current = SECTIONS.findLast(({ to }) => pathname.startsWith(to));

  return (
    <div className="flex h-full flex-col gap-3">
      <nav aria-label="Sections" className="flex-1 space-y-0.5">
        {SECTIONS.filter(({ isForLeads }) => isLead || !isForLeads).map(({ to, name, Icon }) => (
          <Link
            key={to}
            to={to}
            onClick={onNavigate}
            aria-current={to === current?.to && "page"}
            className="flex items-center gap-2.5 rounded-md px-2 py-2.5 font-medium text-muted hover:text-ink aria-[current=page]:bg-subtle aria-[current=page]:text-ink lg:py-1.5"
          >
            <Icon /> <span className="flex-1">{name}</span>
            {Boolean(waiting[to]) && (
              <Badge tone="warn">
                {waiting[to]} <span className="sr-only">waiting for a person</span>
              </Badge>
            )}
          </Link>
        ))}
      </nav>
      {status && (
        <p className="px-2 text-xs text-muted">
          <span className="block font-medium text-ink">{status.company}</span>
          {status.model ? `Model: ${status.model}` : "Built-in engine, no LLM"}
          {status.local_ledger && <span className="block text-warn">Local ledger: pays nobody</span>}
          {status.review && <span className="block">Review mode is on</span>}
        </p>
      )}
      <div className="border-t pt-3">
        <p className="truncate px-2 text-xs text-muted">
          <span className="font-medium text-ink">{session.name}</span> · {humanise(session.role)}
        </p>
        <div className="mt-1 -ml-1 flex">
          <ThemeButton />
          <OwnSignInButton />
          <SignOutButton />
          <DialogButton
            variant="quiet"
            label={<Keyboard />}
            aria-label="Keys"
            hotkey="?"
            title="Keys"
            className="ml-auto max-lg:hidden"
          >
            {() => <KeyHelp />}
          </DialogButton>
        </div>
      </div>
    </div>
  );
}
