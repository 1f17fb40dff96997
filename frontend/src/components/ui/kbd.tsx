/** A hint of a key, for eyes only: the control that holds it has `aria-keyshortcuts`. */
export function Kbd({ children }: { children: string }) {
  return (
    <kbd
      aria-hidden
      className="min-w-4.5 rounded border border-current/25 px-1 text-center font-sans text-[11px] leading-4 font-normal uppercase max-sm:hidden"
    >
      {children}
    </kbd>
  );
}
