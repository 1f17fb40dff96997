import type { ComponentProps } from "react";
import { Link } from "react-router";

import { useHotkey } from "@/hooks/use-hotkey";
import { cx } from "@/lib/cx";

import { Kbd } from "./kbd";

const SHAPE =
  "inline-flex min-h-9 items-center justify-center gap-1.5 rounded-md border px-2.5 font-medium whitespace-nowrap select-none aria-disabled:cursor-not-allowed aria-disabled:opacity-50 sm:min-h-8";

const VARIANTS = {
  primary: "border-brand bg-brand text-on-brand hover:brightness-110",
  secondary: "border-edge bg-surface hover:bg-subtle",
  quiet: "border-transparent text-muted hover:bg-subtle hover:text-ink",
};

interface Props extends Omit<ComponentProps<"button">, "onClick"> {
  variant?: keyof typeof VARIANTS;
  hotkey?: string;
  onClick?: () => void;
}

/**
 * Acts once for each deliberate press. The second click of a double click and the repeats of a held
 * Enter are dropped, because by then another button may stand where this one was.
 */
export function Button({
  variant = "secondary",
  hotkey,
  disabled,
  onClick,
  className,
  children,
  ...rest
}: Props) {
  useHotkey(disabled ? undefined : hotkey, () => onClick?.());
  return (
    <button
      type="button"
      // Unlike `disabled`, this keeps the focus where it is and lets a screen reader find the button.
      aria-disabled={disabled}
      aria-keyshortcuts={hotkey}
      onClick={(event) => (disabled || event.detail > 1 ? event.preventDefault() : onClick?.())}
      onKeyDown={(event) => event.repeat && ["Enter", " "].includes(event.key) && event.preventDefault()}
      className={cx(SHAPE, VARIANTS[variant], className)}
      {...rest}
    >
      {children}
      {hotkey && <Kbd>{hotkey}</Kbd>}
    </button>
  );
}

/** A link that looks like a button. */
export const ButtonLink = (props: ComponentProps<typeof Link>) => (
  <Link className={cx(SHAPE, VARIANTS.secondary)} {...props} />
);
