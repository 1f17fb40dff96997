import { use, useRef } from "react";
import { flushSync } from "react-dom";

import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import type { Evidence } from "@/lib/api/types";
import { engineName } from "@/lib/labels";

import { useIsChanging } from "../api";
import { GuardLayers } from "../evidence/guard-layers";
import { LastWord } from "../thread/last-word";
import { AcceptTermsContext, termsOf } from "../use-review";
import { Decision } from "./decision";
import { ProposalEditor } from "./proposal-editor";
import { ProposalTerms } from "./proposal-terms";
import { type Edits, useEdits } from "./use-edits";

interface Props {
  evidence: Evidence;
  /** These terms took the place of others that the person was reading. */
  hasChanged: boolean;
}

/** The proposal that waits. The editor outlasts it, so that a live update never takes a field from under the hands. */
export function ProposalCard({ evidence, hasChanged }: Props) {
  const { ticket, history, preview: proposed } = evidence;
  const accept = use(AcceptTermsContext);
  const edits = useEdits(evidence);
  const editor = useRef<HTMLDivElement>(null);
  const isChanging = useIsChanging(ticket.id);
  const waiting = proposed && history.find(({ proposal }) => proposal.id === proposed.proposal_id);
  // The person's own approval may be about to use the edits up.
  if (!waiting && (!edits.isLeftOver || isChanging)) return null;

  function edit(field?: keyof Edits) {
    // At once, so that the very next key is typed into the field.
    flushSync(edits.open);
    editor.current?.querySelector<HTMLElement>(field ? `[name=${field}]` : "[name]")?.focus();
  }

  return (
    <Card
      title={waiting ? "Proposal" : "Your edits"}
      aside={waiting && `By ${waiting.author ?? `the ${engineName(ticket.engine ?? "builtin")}`}`}
    >
      {hasChanged && !isChanging && (
        <Notice tone="warn" role="alert">
          <p className="mb-2">The proposal changed while you had it open. Read it again before you decide.</p>
          <Button className="text-ink" onClick={() => accept(ticket)}>
            I have read the new proposal
          </Button>
        </Notice>
      )}
      {waiting && ticket.proposal && edits.preview && (
        <>
          <LastWord evidence={evidence} unlessListed />
          <ProposalTerms
            proposal={ticket.proposal}
            preview={edits.preview}
            mayRevise={evidence.permissions.propose?.allowed === true}
            isLocked={hasChanged || isChanging}
          />
          <GuardLayers key={ticket.proposal.id} reports={ticket.proposal.guard} />
        </>
      )}
      <ProposalEditor ref={editor} evidence={evidence} edits={edits} />
      {waiting && (
        <Decision
          // The key drops a focus or a press of A that was meant for other terms.
          key={termsOf(ticket)}
          evidence={evidence}
          proposed={proposed}
          approvals={waiting.approvals}
          edits={edits}
          isLocked={hasChanged || isChanging}
          onEdit={edit}
        />
      )}
    </Card>
  );
}
