import { Card } from "@/components/ui/card";
import { SelectField } from "@/components/ui/fields";

import { Add, AnyOf, Entry, Lines, OneOf, optionsOf, Text, useSetting } from "./controls";
import type { Key } from "./values";

const FIELD_TYPES = {
  text: "Text",
  email: "An e-mail address",
  integer: "A whole number",
  list: "One of a list",
};
const NEW_ACTION = { fields: {}, may_ask: ["owner", "billing"], approver: "agent", executor: "manual" };

const nameFrom = (words: string) =>
  (
    words
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  )
    .join("_")
    .slice(0, 64);

function Detail({ at, name }: { at: Key; name: string }) {
  const { value, set } = useSetting(at);
  const isList = Array.isArray(value);
  return (
    <Entry at={at} label={`Detail: ${name}`}>
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
        <SelectField
          label="It is"
          value={isList ? "list" : String(value)}
          onChange={({ target }) => set(target.value === "list" ? [] : target.value)}
        >
          {optionsOf(FIELD_TYPES)}
        </SelectField>
        {isList && <Lines at={at} label="Allowed values" hint="One on each line." />}
      </div>
    </Entry>
  );
}

function OwnAction({ name }: { name: string }) {
  const at = ["actions", name];
  const details = useSetting([...at, "fields"]).names;
  return (
    <Entry at={at} label={name}>
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
        <Text at={[...at, "title"]} label="Title" />
        <Text
          at={[...at, "done"]}
          label="What the customer is told"
          hint={
            details.length > 0 ? `It may hold ${details.map((each) => `{${each}}`).join(", ")}.` : undefined
          }
        />
        <Text at={[...at, "description"]} label="What it does" rows={3} />
        <Lines at={[...at, "examples"]} label="How customers ask for it" hint="One example on each line." />
        <OneOf
          at={[...at, "approver"]}
          label="Who approves"
          options={{ agent: "An agent", lead: "A lead" }}
        />
        <OneOf
          at={[...at, "executor"]}
          label="Who carries it out"
          options={{ manual: "A person, as a task", webhook: "Your backend" }}
        />
        <AnyOf
          at={[...at, "may_ask"]}
          label="Who may ask"
          options={{ owner: "The owner", billing: "A billing contact", member: "A member" }}
        />
      </div>
      {details.map((detail) => (
        <Detail key={detail} at={[...at, "fields", detail]} name={detail} />
      ))}
      <Add
        at={[...at, "fields"]}
        label="A detail that it needs"
        hint="Such as email."
        make={(words) => [nameFrom(words), /mail/i.test(words) ? "email" : "text"]}
      />
    </Entry>
  );
}

export function OwnActionSettings() {
  const { names } = useSetting(["actions"]);
  const never = useSetting(["never_propose"]).value as string[];
  const own = names.map((name) => [name, name]);
  return (
    <Card title="Actions" aside="They never move money, and a person approves each.">
      {names.length === 0 && <p className="text-muted">You have none yet.</p>}
      {names.map((name) => (
        <OwnAction key={name} name={name} />
      ))}
      <Add
        at={["actions"]}
        label="New action"
        hint="Its title, such as: Resend an invitation"
        make={(title) => [nameFrom(title), { title, ...NEW_ACTION }]}
      />
      {own.length + never.length > 0 && (
        <AnyOf at={["never_propose"]} label="The agent never proposes" options={Object.fromEntries(own)} />
      )}
    </Card>
  );
}
