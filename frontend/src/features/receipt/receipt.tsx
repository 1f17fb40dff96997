import type { ReactNode } from "react";
import { Link } from "react-router";

import { Facts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import type { Schemas } from "@/lib/api/types";
import { formatMoney, humanise } from "@/lib/format";
import { eventName, EXECUTOR_NAMES } from "@/lib/labels";

type Props = { receipt: Schemas["Receipt"] };

// Paper travels, so a time on it names its zone.
const zoned = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });
const formatMoment = (iso: string) => zoned.format(new Date(iso));

const Hash = ({ value }: { value: string }) => (
  <code className="block text-xs break-all text-muted">{value}</code>
);

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="break-inside-avoid space-y-3 p-4">
      <h2 className="font-semibold">{title}</h2>
      {children}
    </section>
  );
}

function Action({ receipt }: Props) {
  const { customer, reverts_action_id: reverts, reverted_by_action_id: revertedBy } = receipt;
  return (
    <section className="space-y-3 p-4">
      <h2 className="text-lg leading-snug font-semibold tracking-tight">{receipt.label}</h2>
      {receipt.executor === "ledger" && (
        <Notice tone="warn">This was only written to the local ledger. Nobody was paid.</Notice>
      )}
      {receipt.pending && (
        <Notice tone="warn">This refund is pending. It has not been paid yet, and can still fail.</Notice>
      )}
      {reverts && (
        <Notice>
          This reverts{" "}
          <Link className="underline" to={`/receipts/${reverts}`}>
            an earlier action
          </Link>
          .
        </Notice>
      )}
      {revertedBy && (
        <Notice tone="warn">
          This was reverted by{" "}
          <Link className="underline" to={`/receipts/${revertedBy}`}>
            a later action
          </Link>
          .
        </Notice>
      )}
      <Facts
        rows={[
          ["Customer", `${customer.name} (${customer.id})`],
          [
            "Ticket",
            <Link key="ticket" className="link" to={`/tickets/${receipt.ticket_id}?tab=all`}>
              #{receipt.ticket_number}
            </Link>,
          ],
          ["Proposed by", receipt.author ?? "The agent"],
          [receipt.pending ? "Started" : "Carried out", formatMoment(receipt.executed_at)],
          ["Executor", humanise(EXECUTOR_NAMES[receipt.executor])],
          ...(receipt.settled_by ? [["Marked done by", receipt.settled_by] as const] : []),
          ["Reference", receipt.reference ?? "None"],
          ["Action", receipt.id],
        ]}
      />
    </section>
  );
}

function Grounds({ receipt: { facts, policy, amount, currency, override_reason } }: Props) {
  const { charge, identity, account_before: account } = facts;
  const rows: [string, ReactNode][] = [
    ["Identity", identity ? `${humanise(identity.proof)}. ${identity.how}` : "Changed since the approval"],
    ["Account before", `${humanise(account.plan)}, ${account.status}`],
  ];
  if (charge) {
    const paid = formatMoney(charge.amount, charge.currency);
    rows.push([
      "Charge",
      [charge.id, charge.description, paid, formatMoment(charge.occurred_at)].filter(Boolean).join(" · "),
    ]);
  }
  if (facts.proposed_amount && currency && facts.proposed_amount !== amount) {
    rows.push(["Lowered from", formatMoney(facts.proposed_amount, currency)]);
  }
  if (override_reason) rows.push(["Overrides the policy", override_reason]);
  rows.push([
    "Policy",
    <>
      Version {policy.version} <Hash value={policy.digest} />
    </>,
  ]);
  return (
    <Section title="What it rested on">
      <ul className="list-disc space-y-1 pl-4 marker:text-edge">
        {[...facts.reasons, ...facts.warnings].map((reason) => (
          <li key={reason}>{reason}</li>
        ))}
      </ul>
      <Facts rows={rows} />
    </Section>
  );
}

function Approvers({ receipt: { approvers, currency } }: Props) {
  return (
    <Section title="Approved by">
      {approvers.map(({ name, at, amount, edited, note, policy_version }, index) => (
        <div key={index}>
          <p>
            {name}{" "}
            <span className="text-muted">
              {[
                amount && currency && formatMoney(amount, currency),
                edited && "with edits",
                policy_version && `policy version ${policy_version}`,
                formatMoment(at),
              ]
                .filter(Boolean)
                .map((part) => ` · ${part}`)}
            </span>
          </p>
          {note && <p className="mt-1 border-l-2 pl-2 whitespace-pre-wrap">{note}</p>}
        </div>
      ))}
    </Section>
  );
}

export function Receipt({ receipt }: Props) {
  const wasPending = receipt.pending || receipt.audit.some(({ event }) => event === "action.paid");
  return (
    <article className="divide-y rounded-lg border bg-surface">
      <Action receipt={receipt} />
      <Grounds receipt={receipt} />
      <Approvers receipt={receipt} />
      <Section title="In the audit log">
        {receipt.audit.map(({ position, event, at, hash }) => (
          <p key={position}>
            {eventName(event, { pending: wasPending })}{" "}
            <span className="text-muted">
              · entry {position} · {formatMoment(at)}
            </span>
            <Hash value={hash} />
          </p>
        ))}
      </Section>
    </article>
  );
}
