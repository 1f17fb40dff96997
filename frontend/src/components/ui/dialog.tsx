import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";

import { Button } from "./button";

interface Props {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is mounted. The browser traps the focus, and hands it back afterwards. */
export function Dialog({ title, onClose, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();

  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={ref}
      aria-labelledby={id}
      onCancel={onClose}
      className="mx-auto mt-[8dvh] max-h-[84dvh] w-[calc(100%-1.5rem)] max-w-lg scroll-pb-20 rounded-xl border bg-surface p-5 text-sm text-ink shadow-2xl backdrop:bg-[#000]/45"
    >
      <h2 id={id} className="mb-4 pr-8 text-base font-semibold">
        {title}
      </h2>
      {children}
      {/* Last, so that the first field gets the focus. */}
      <Button
        variant="quiet"
        aria-label="Close dialog"
        onClick={onClose}
        className="absolute top-3.5 right-3"
      >
        <X />
      </Button>
    </dialog>
  );
}
