import { RevealedText } from "@/components/revealed-text";
import { cx } from "@/lib/cx";

/** A message of any length, which scrolls where it is long, by keyboard too. */
export function MessageText({ label, text, isShort }: { label: string; text: string; isShort?: boolean }) {
  return (
    <div
      role="group"
      aria-label={label}
      tabIndex={0}
      className={cx("overflow-y-auto", isShort ? "max-h-36" : "max-h-56")}
    >
      <p dir="auto" className="whitespace-pre-wrap">
        <RevealedText text={text} />
      </p>
    </div>
  );
}
