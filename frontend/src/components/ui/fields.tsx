import { type ComponentProps, type ReactNode, useId } from "react";

interface Labelled {
  label: string;
  hint?: string;
}

type Wiring = { id: string; className: string; "aria-describedby"?: string };

function Field({ label, hint, children }: Labelled & { children: (wiring: Wiring) => ReactNode }) {
  const id = useId();
  return (
    <div className="grid min-w-0 content-start gap-1">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children({ id, className: "control", "aria-describedby": hint && `${id}-hint` })}
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField({ label, hint, ...rest }: Labelled & ComponentProps<"input">) {
  return (
    <Field label={label} hint={hint}>
      {(wiring) => <input autoComplete="off" {...wiring} {...rest} />}
    </Field>
  );
}

export function TextArea({ label, hint, ...rest }: Labelled & ComponentProps<"textarea">) {
  return (
    <Field label={label} hint={hint}>
      {(wiring) => <textarea rows={4} dir="auto" {...wiring} {...rest} />}
    </Field>
  );
}

export function SelectField({ label, hint, ...rest }: Labelled & ComponentProps<"select">) {
  return (
    <Field label={label} hint={hint}>
      {(wiring) => <select {...wiring} {...rest} />}
    </Field>
  );
}

export function Checkbox({ label, hint, ...rest }: Labelled & ComponentProps<"input">) {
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
