import type { ReactNode } from "react";

import { FactsCard } from "@/components/account/facts-card";
import { SubscriptionsCard } from "@/components/account/subscriptions-card";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { useIsWide } from "@/hooks/use-is-wide";
import type { Ticket } from "@/lib/api/types";
import { needsAPerson } from "@/lib/progress";

import { type LoadedEvidence, useEvidence, useNewsOfTheCustomer } from "./api";
import { CaseActions } from "./casework/case-actions";
import { IdentifyCard } from "./casework/identify-card";
import { TicketHeader } from "./casework/ticket-header";
import { UnsentCard } from "./casework/unsent-card";
import { OutcomeCard } from "./decision/outcome-card";
import { ProposalCard } from "./decision/proposal-card";
import { TicketDialogs } from "./dialogs";
import { CustomerCard } from "./evidence/customer-card";
import { LedgerCard } from "./evidence/ledger-card";
import { OtherTicketsCard } from "./evidence/other-tickets-card";
import { PolicyCard } from "./evidence/policy-card";
import { TicketInvoices } from "./evidence/ticket-invoices";
import { HandoverCard } from "./handover/handover-card";
import { EarlierActionsCard } from "./record/earlier-actions-card";
import { RecordCard } from "./record/record-card";
import { WorkingCard } from "./record/working-card";
import { ReplyCard } from "./replying/reply-card";
import { ReplyingOn } from "./replying/replying";
import { SettleCard } from "./settling/settle-card";
import { ThreadCard } from "./thread/thread-card";
import { AcceptTermsContext, useReview } from "./use-review";

function Layout({ evidence }: { evidence: LoadedEvidence }) {
  const { ticket, customer, preview } = evidence;
  const review = useReview(ticket);
  const isWide = useIsWide();
  useNewsOfTheCustomer(ticket);
  const unsettled = evidence.history.flatMap((item) =>
    item.actions.filter(needsAPerson).map((action) => ({ item, action })),
  );
  const inQuestion = ticket.proposal?.actions.map(({ subscription_id }) => subscription_id) ?? [];
  // A plain refund or credit is decided on the ledger and the policy, so those must stay in view.
  const isAboutASubscription = inQuestion.length === 0 || inQuestion.some(Boolean);
  const subscriptions = customer && <SubscriptionsCard customer={customer} inQuestion={inQuestion} />;

  // Actions that wait are decided first, and what they leave open comes after.
  const isBesideActions = Boolean(preview?.actions.length);

  function whatIsNext() {
    if (preview) return null;
    if (ticket.status === "queued" || ticket.status === "working") return <WorkingCard evidence={evidence} />;
    if (ticket.status === "needs_identity") return <IdentifyCard evidence={evidence} />;
    if (unsettled.some(({ item }) => item.proposal.id === ticket.proposal?.id)) return null;
    return <OutcomeCard evidence={evidence} />;
  }

  return (
    <AcceptTermsContext value={review.accept}>
      <TicketDialogs evidence={evidence}>
        <TicketHeader evidence={evidence} />
        {ticket.voided && (
          <div className="mt-3 font-medium">
            <Notice tone="warn" role="status">
              {ticket.voided}
            </Notice>
          </div>
        )}
        <div className="mt-3 grid grid-cols-1 items-start gap-3 lg:grid-cols-[minmax(0,3fr)_minmax(22rem,2fr)] lg:grid-rows-[auto_1fr]">
          <div className="space-y-3">
            {!isBesideActions && <HandoverCard evidence={evidence} />}
            <ThreadCard evidence={evidence} />
            {!isWide && <ReplyCard evidence={evidence} />}
            <CustomerCard evidence={evidence} />
            <OtherTicketsCard tickets={evidence.other_tickets} />
            {isAboutASubscription && subscriptions}
            <LedgerCard evidence={evidence} />
          </div>
          <div className="space-y-3 lg:row-span-2 lg:self-stretch">
            {unsettled.map(({ item, action }) => (
              <SettleCard key={action.id} item={item} action={action} evidence={evidence} />
            ))}
            {whatIsNext()}
            <ProposalCard evidence={evidence} hasChanged={review.hasChanged} />
            {isBesideActions && <HandoverCard evidence={evidence} />}
            <UnsentCard ticketId={ticket.id} />
            <EarlierActionsCard evidence={evidence} />
            <CaseActions evidence={evidence} />
            {isWide && <ReplyCard evidence={evidence} />}
          </div>
          <div className="space-y-3">
            <PolicyCard passages={evidence.passages} />
            {!isAboutASubscription && subscriptions}
            <TicketInvoices evidence={evidence} />
            {customer && <FactsCard customer={customer} />}
            <RecordCard evidence={evidence} />
          </div>
        </div>
      </TicketDialogs>
    </AcceptTermsContext>
  );
}

export function TicketScreen({ id, navigation }: { id: string; navigation: (ticket: Ticket) => ReactNode }) {
  const query = useEvidence(id);
  return (
    <div className="mx-auto max-w-7xl px-3 pt-2 pb-6 sm:px-6">
      <Loaded query={query}>
        {(evidence) => (
          <>
            {/* On a narrow screen the buttons are far down the page, and Next must stay in reach. */}
            <div className="top-0 z-10 -mx-3 bg-page px-3 max-lg:sticky sm:-mx-6 sm:px-6">
              {navigation(evidence.ticket)}
            </div>
            <ReplyingOn evidence={evidence}>
              <Layout evidence={evidence} />
            </ReplyingOn>
          </>
        )}
      </Loaded>
    </div>
  );
}
