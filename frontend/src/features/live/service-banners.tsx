import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { type Tone, TONES } from "@/components/ui/tones";
import { policyChangeQuery, statusQuery } from "@/lib/api/company";
import { modesQuery } from "@/lib/api/modes";
import { useIsAtLeast } from "@/lib/api/session";
import { cx } from "@/lib/cx";
import { formatMoney, plural } from "@/lib/format";
import { HELPDESK_NAMES } from "@/lib/labels";

import type { Connection } from "./change-stream";

function Banner({ tone, guardLink, children }: { tone: Tone; guardLink?: string; children: ReactNode }) {
  return (
    <p className={cx("border-b px-4 py-1.5", TONES[tone])}>
      {children}{" "}
      {guardLink && (
        <Link className="font-medium whitespace-nowrap underline underline-offset-2" to="/guard">
          {guardLink}
        </Link>
      )}
    </p>
  );
}

/** Shown only to those who may decide it, which depends on the files that changed. */
function PolicyChangeBanner() {
  const change = useQuery({ ...policyChangeQuery, enabled: useIsAtLeast("lead") }).data;
  if (!change) return null;
  const mayDecideAFile = change.files.some((file) => file.offered && file.may_decide);
  if (!change.accept.allowed && !change.reject.allowed && !mayDecideAFile) return null;
  return (
    <Banner tone="accent" guardLink="Review the change">
      A change to the {change.docs_only ? "docs" : "policy"} is not in force until it is accepted.
    </Banner>
  );
}

function PendingEditsBanner({ count }: { count: number }) {
  if (!useIsAtLeast("lead")) return null;
  return (
    <Banner tone="accent" guardLink="Review">
      Not in force until accepted: {plural(count, "change")} from the console.
    </Banner>
  );
}

const ARTICLES_DOWN = "Some or all of the help centre cannot be read. Articles may be out of date.";
const WHILE_DOWN: Partial<Record<string, string>> = {
  source: "The data source cannot be read. Accounts may be out of date, and approved actions wait.",
  imap: "The mailbox cannot be read, so new mail is not coming in.",
  smtp: "The mail server is not taking replies. They wait, and are tried again.",
  zendesk_articles: ARTICLES_DOWN,
  chatwoot_articles: ARTICLES_DOWN,
};

function whileDown(name: string) {
  const helpdesk = HELPDESK_NAMES[name];
  if (helpdesk)
    return `Work in ${helpdesk} is delayed. Its new tickets, notes, replies and approved actions may wait.`;
  return WHILE_DOWN[name] ?? `The connection to ${name} is failing.`;
}

function ConnectionBanners() {
  const connections = useQuery(modesQuery).data?.connections ?? [];
  return connections
    .filter(({ problem }) => problem)
    .map(({ name }) => (
      <Banner key={name} tone="warn" guardLink="Details">
        {whileDown(name)}
      </Banner>
    ));
}

export function ServiceBanners({ connection }: { connection: Connection }) {
  const status = useQuery(statusQuery).data;
  return (
    <div role="status" className="sticky top-0 z-10 text-center text-xs print:hidden">
      {connection === "lost" && (
        <Banner tone="warn">Offline. What you see may be out of date. Reconnecting…</Banner>
      )}
      {status?.tampered && (
        <Banner tone="bad" guardLink="Details">
          The stored policy was altered. The agent and execution are paused until an admin accepts the files
          again.
        </Banner>
      )}
      {status?.unreconciled && (
        <Banner tone="bad" guardLink="Details">
          The database was restored from a backup, and may have forgotten payments. Nothing is carried out
          until they are reconciled.
        </Banner>
      )}
      {status?.stopped && !status.unreconciled && (
        <Banner tone="bad" guardLink="Details">
          Execution was stopped by {status.stopped_by}. Approved actions wait until an admin starts it.
        </Banner>
      )}
      {status?.shadow && (
        <Banner tone="accent" guardLink="Details">
          Shadow mode is on. The agent proposes, but nothing is sent or carried out.
        </Banner>
      )}
      <ConnectionBanners />
      {status?.daily_limit_reached && status.daily_limit && (
        <Banner tone="warn" guardLink="Details">
          The daily limit of {formatMoney(status.daily_limit.limit, status.daily_limit.currency)} is reached.
          Refunds and credits that would pass it wait.
        </Banner>
      )}
      {status?.policy_change_pending && !status.tampered && <PolicyChangeBanner />}
      {status && status.policy_edits_pending > 0 && (
        <PendingEditsBanner count={status.policy_edits_pending} />
      )}
      {status?.failing_over && (
        <Banner tone="neutral">
          The model did not answer, or its budget is spent, so the backup or the built-in engine stood in.
          Each proposal says which engine made it.
        </Banner>
      )}
    </div>
  );
}
