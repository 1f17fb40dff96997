interface Props {
  label: string;
  value: string | null | undefined;
  options: (readonly [value: string, name: string])[];
  disabled?: boolean;
  onChange: (value: string) => void;
}

/** A select for toolbars, where the chosen option says what it is for. */
export function Select({ label, value, options, disabled, onChange }: Props) {
  return (
    <select
      aria-label={label}
      value={value ?? ""}
      disabled={disabled}
      onChange={(event) => onChange(event.target.value)}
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
