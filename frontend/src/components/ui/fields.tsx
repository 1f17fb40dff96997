import { type ComponentProps, type ReactNode, useId } from "react";

interface Labelled {
  label: string;
  hint?: string;
  /** What is wrong with its value. */
  error?: string;
}

type Wiring = { id: string; className: string; "aria-describedby"?: string; "aria-invalid"?: true };

export function Mistake({ id, children }: { id?: string; children?: string }) {
  if (!children) return null;
  return (
    <p id={id} role="alert" className="text-xs text-bad">
      {children}
    </p>
  );
}

function Field({ label, hint, error, children }: Labelled & { children: (wiring: Wiring) => ReactNode }) {
  const id = useId();
  return (
    <div className="grid min-w-0 content-start gap-1">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children({
        id,
        className: "control aria-invalid:border-bad",
        "aria-describedby": error ? `${id}-error` : hint && `${id}-hint`,
        "aria-invalid": error ? true : undefined,
      })}
      <Mistake id={`${id}-error`}>{error}</Mistake>
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField({ label, hint, error, ...rest }: Labelled & ComponentProps<"input">) {
  return (
    <Field label={label} hint={hint} error={error}>
      {(wiring) => <input autoComplete="off" {...wiring} {...rest} />}
    </Field>
  );
}

export function TextArea({ label, hint, error, ...rest }: Labelled & ComponentProps<"textarea">) {
  return (
    <Field label={label} hint={hint} error={error}>
      {(wiring) => <textarea rows={4} dir="auto" {...wiring} {...rest} />}
    </Field>
  );
}

export function SelectField({ label, hint, error, ...rest }: Labelled & ComponentProps<"select">) {
  return (
    <Field label={label} hint={hint} error={error}>
      {(wiring) => <select {...wiring} {...rest} />}
    </Field>
  );
}

export function Checkbox({ label, hint, ...rest }: Omit<Labelled, "error"> & ComponentProps<"input">) {
  return (
    <label className="flex gap-2">
      <input type="checkbox" className="mt-0.5 size-4 shrink-0 accent-brand" {...rest} />
      <span>
        {label}
        {hint && <span className="block text-xs text-muted">{hint}</span>}
      </span>
    </label>
  );
}
