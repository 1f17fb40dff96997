import { type ComponentProps, createContext, type ReactNode, use, useState } from "react";

import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import type { Evidence } from "@/lib/api/types";

interface Opened {
  title: string;
  /** Gets the ticket as it is now. Whatever else it uses is as it was when the dialog opened. */
  render: (evidence: Evidence, close: () => void) => ReactNode;
}

const DialogContext = createContext<{ isOpen: boolean; open: (dialog: Opened) => void }>({
  isOpen: false,
  open: () => undefined,
});

export const useTicketDialog = () => use(DialogContext);

/** Holds the open dialog above the cards, so that it stays while a live update takes its button away. */
export function TicketDialogs({ evidence, children }: { evidence: Evidence; children: ReactNode }) {
  const [opened, setOpened] = useState<Opened | null>(null);
  // A slow answer must not close a dialog that was opened after its own.
  const close = () => setOpened((current) => (current === opened ? null : current));
  return (
    <DialogContext value={{ isOpen: opened !== null, open: setOpened }}>
      {children}
      {opened && (
        <Dialog title={opened.title} onClose={close}>
          {opened.render(evidence, close)}
        </Dialog>
      )}
    </DialogContext>
  );
}

interface Props extends Omit<ComponentProps<typeof Button>, "children" | "onClick"> {
  label: string;
  title: string;
  children: Opened["render"];
}

export function TicketDialogButton({ label, title, children, ...button }: Props) {
  const { open } = useTicketDialog();
  return (
    <Button aria-haspopup="dialog" onClick={() => open({ title, render: children })} {...button}>
      {label}
    </Button>
  );
}
