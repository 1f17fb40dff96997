import { createContext, type ReactNode, type RefObject, use, useRef, useState } from "react";
import { flushSync } from "react-dom";

import type { Evidence } from "@/lib/api/types";

import { useTicketDraft } from "../drafts";

interface Replying {
  isOpen: boolean;
  box: RefObject<HTMLTextAreaElement | null>;
  open: () => void;
  close: () => void;
}

const ReplyingContext = createContext<Replying>({
  isOpen: false,
  box: { current: null },
  open: () => undefined,
  close: () => undefined,
});

export const useReplying = () => use(ReplyingContext);

/** Holds whether a reply is being written, so that its card stays while a live update takes its button away. */
export function ReplyingOn({ evidence, children }: { evidence: Evidence; children: ReactNode }) {
  const isHalfWritten = Boolean(useTicketDraft(evidence.ticket.id, "reply").fields.text?.trim());
  const [isOpen, setOpen] = useState(isHalfWritten && !evidence.preview);
  const box = useRef<HTMLTextAreaElement>(null);
  const opener = useRef<Element>(null);

  function open() {
    opener.current = document.activeElement;
    // At once, so that the very next key is typed into the field.
    flushSync(() => setOpen(true));
    box.current?.focus({ preventScroll: true });
    box.current?.closest("section")?.scrollIntoView({ block: "nearest" });
  }

  function close() {
    const hasFocus = box.current?.closest("section")?.contains(document.activeElement);
    setOpen(false);
    if (hasFocus && opener.current instanceof HTMLElement) opener.current.focus({ preventScroll: true });
  }

  return <ReplyingContext value={{ isOpen, box, open, close }}>{children}</ReplyingContext>;
}
