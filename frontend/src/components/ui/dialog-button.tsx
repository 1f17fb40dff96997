import { type ComponentProps, type ReactNode, useState } from "react";

import { Button } from "./button";
import { Dialog } from "./dialog";

interface Props extends Omit<ComponentProps<typeof Button>, "children" | "onClick"> {
  label: ReactNode;
  title: string;
  children: (close: () => void) => ReactNode;
}

/** A button and the dialog that it opens. The content starts afresh each time. */
export function DialogButton({ label, title, children, ...button }: Props) {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button aria-haspopup="dialog" onClick={() => setOpen(true)} {...button}>
        {label}
      </Button>
      {isOpen && (
        <Dialog title={title} onClose={close}>
          {children(close)}
        </Dialog>
      )}
    </>
  );
}
