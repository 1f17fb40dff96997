/** Controls that are each tied to one key of the policy, and show its mistake. */

import { createContext, type ReactNode, use, useState } from "react";

import { Button } from "@/components/ui/button";
import { Checkbox, Mistake, SelectField, TextArea, TextField } from "@/components/ui/fields";
import type { Schemas } from "@/lib/api/types";

import { isTable, type Key, valueAt } from "./values";

interface Settings {
  values: unknown;
  change: (key: Key, value: unknown) => void;
  mistakes: Schemas["FieldMistake"][];
}

export const SettingsContext = createContext<Settings>({ values: {}, change() {}, mistakes: [] });

export function useSetting(at: Key) {
  const { values, change, mistakes } = use(SettingsContext);
  const value = valueAt(values, at);
  return {
    value,
    names: isTable(value) ? Object.keys(value) : [],
    set: (next: unknown, ...below: Key) => change([...at, ...below], next),
    error: mistakes.find(({ field }) => field === at.join("."))?.message,
  };
}

interface Props {
  at: Key;
  label: string;
  hint?: string;
}

type Options = Record<string, string>;

export function Text({ at, rows, ...labels }: Props & { rows?: number }) {
  const { value, set, error } = useSetting(at);
  const shared = { ...labels, error, value: String(value ?? "") };
  return rows ? (
    <TextArea {...shared} rows={rows} onChange={({ target }) => set(target.value)} />
  ) : (
    <TextField {...shared} onChange={({ target }) => set(target.value)} />
  );
}

export function Figure({ at, ...labels }: Props) {
  const { value, set, error } = useSetting(at);
  return (
    <TextField
      {...labels}
      inputMode="decimal"
      error={error}
      value={String(value ?? "")}
      onChange={({ target }) => set(target.value)}
    />
  );
}

export function Lines({ at, ...labels }: Props) {
  const { value, set, error } = useSetting(at);
  return (
    <TextArea
      {...labels}
      rows={3}
      error={error}
      value={((value ?? []) as string[]).join("\n")}
      onChange={({ target }) => set(target.value.split("\n"))}
    />
  );
}

export function Tick({ at, ...labels }: Props) {
  const { value, set } = useSetting(at);
  return <Checkbox {...labels} checked={Boolean(value)} onChange={({ target }) => set(target.checked)} />;
}

export const optionsOf = (options: Options) =>
  Object.entries(options).map(([value, text]) => (
    <option key={value} value={value}>
      {text}
    </option>
  ));

export function OneOf({ at, options, ...labels }: Props & { options: Options }) {
  const { value, set, error } = useSetting(at);
  return (
    <SelectField {...labels} error={error} value={String(value)} onChange={({ target }) => set(target.value)}>
      {optionsOf(options)}
    </SelectField>
  );
}

/** With `noneIsAll`, the key is left out when nothing is ticked. */
export function AnyOf({
  at,
  label,
  hint,
  options,
  noneIsAll,
}: Props & { options: Options; noneIsAll?: true }) {
  const { value, set, error } = useSetting(at);
  const ticked = (value ?? []) as string[];
  // What is ticked stays on show, though it is no longer an option.
  const shown = { ...Object.fromEntries(ticked.map((name) => [name, name])), ...options };
  function tick(name: string, isTicked: boolean) {
    const next = isTicked ? [...ticked, name] : ticked.filter((other) => other !== name);
    set(noneIsAll && next.length === 0 ? undefined : next);
  }
  return (
    <fieldset className="col-span-full min-w-0 space-y-1">
      <legend className="font-medium">{label}</legend>
      <div className="flex flex-wrap gap-x-4 gap-y-2">
        {[...new Set([...Object.keys(options), ...ticked])].map((name) => (
          <Checkbox
            key={name}
            label={shown[name] ?? name}
            checked={ticked.includes(name)}
            onChange={({ target }) => tick(name, target.checked)}
          />
        ))}
      </div>
      {hint && <p className="text-xs text-muted">{hint}</p>}
      <Mistake>{error}</Mistake>
    </fieldset>
  );
}

export const Grid = ({ children }: { children: ReactNode }) => (
  <div className="grid grid-cols-1 gap-3 sm:grid-cols-2 xl:grid-cols-4">{children}</div>
);

/** One of several that can be removed, such as a plan. */
export function Entry({ at, label, children }: Props & { children: ReactNode }) {
  const { set, error } = useSetting(at);
  return (
    <div role="group" aria-label={label} className="space-y-3 rounded-md border px-3 pt-1.5 pb-3">
      <div className="flex items-center justify-between gap-2">
        <h3 className="min-w-0 font-semibold">{label}</h3>
        <Button variant="quiet" aria-label={`Remove ${label}`} onClick={() => set(undefined)}>
          Remove
        </Button>
      </div>
      <Mistake>{error}</Mistake>
      {children}
    </div>
  );
}

interface AddProps extends Props {
  /** The key and the first value of what is added. */
  make: (typed: string) => [name: string, value: unknown];
}

/** Adds an entry to a table, under a name that is typed. */
export function Add({ at, label, hint, make }: AddProps) {
  const { names, set, error } = useSetting(at);
  const [typed, setTyped] = useState("");
  const [name, value] = make(typed.trim());
  const isTaken = names.includes(name);
  function add() {
    if (!name || isTaken) return;
    set(value, name);
    setTyped("");
  }
  return (
    <div className="grid max-w-md grid-cols-[minmax(0,1fr)_auto] items-start gap-2">
      <TextField
        label={label}
        hint={hint}
        error={isTaken ? "There is one of this name already." : error}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault(); // It would send the whole form.
          add();
        }}
      />
      <Button className="mt-6" aria-label={`Add: ${label}`} disabled={!name || isTaken} onClick={add}>
        Add
      </Button>
    </div>
  );
}
