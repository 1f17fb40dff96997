import type { KeyboardEvent } from "react";

interface Props {
  label: string;
  value: string | null | undefined;
  options: (readonly [value: string, name: string])[];
  disabled?: boolean;
  onChange: (value: string) => void;
}

const isCharacter = ({ key, ctrlKey, metaKey, altKey }: KeyboardEvent) =>
  /^\S$/u.test(key) && !ctrlKey && !metaKey && !altKey;

/** A select for toolbars, where the chosen option says what it is for. */
export function Select({ label, value, options, disabled, onChange }: Props) {
  return (
    <select
      aria-label={label}
      value={value ?? ""}
      disabled={disabled}
      onChange={(event) => onChange(event.target.value)}
      // A letter would choose the option that starts with it, at once. It is left to the page's keys.
      data-passes-keys
      onKeyDown={(event) => isCharacter(event) && event.preventDefault()}
      className="control w-auto max-w-44 truncate"
    >
      {options.map(([option, name]) => (
        <option key={option} value={option}>
          {name}
        </option>
      ))}
    </select>
  );
}
