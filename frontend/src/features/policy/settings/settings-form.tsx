import type { ReactNode } from "react";

import { Button } from "@/components/ui/button";
import { useDraft } from "@/hooks/use-draft";
import type { Schemas } from "@/lib/api/types";

import { useCheck, useProposeEdit } from "../api";
import { EditForm } from "../edit-form";
import { useKeepSent } from "../sent-drafts";
import { SettingsContext } from "./controls";
import { changedSettings, type Key, valueAt, withValue } from "./values";

interface Props {
  name: string;
  company: Schemas["CompanyView"];
  children: ReactNode;
}

interface Draft {
  base: number;
  /** The policy as it was in that version, so that only what its author changed is sent. */
  opened: unknown;
  edited: unknown;
}

/** The same changes, made to the version in force. */
function movedTo({ policy, policy_version }: Props["company"], { opened, edited }: Draft): Draft {
  const changed = changedSettings(opened, edited);
  const moved = changed.reduce<unknown>((all, { key }) => withValue(all, key, valueAt(edited, key)), policy);
  return { base: policy_version, opened: policy, edited: moved };
}

export function SettingsForm({ name, company, children }: Props) {
  const { policy, policy_version } = company;
  const store = useDraft(`policy/${name}`);
  const save = (next: Draft) => store.change({ json: JSON.stringify(next) });
  const saved: Draft = store.fields.json
    ? (JSON.parse(store.fields.json) as Draft)
    : { base: policy_version, opened: policy, edited: policy };

  const settings = changedSettings(saved.opened, saved.edited);
  const changedByBoth = settings.filter(
    ({ key }) => changedSettings(valueAt(saved.opened, key), valueAt(policy, key)).length > 0,
  );
  const draft = saved.base < policy_version && changedByBoth.length === 0 ? movedTo(company, saved) : saved;
  const values = draft.edited;
  const change = (key: Key, value: unknown) => save({ ...draft, edited: withValue(values, key, value) });
  const form = settings.length > 0 ? { base_version: draft.base, settings } : null;
  const [check, propose] = [useCheck(form), useProposeEdit(useKeepSent(`policy/${name}`, store.fields))];

  return (
    <SettingsContext value={{ values, change, mistakes: check?.mistakes ?? [] }}>
      <EditForm
        form={form}
        check={check}
        propose={propose}
        onDiscard={store.fields.json ? store.discard : undefined}
        inConflict={
          <>
            {changedByBoth.map(({ key }) => (
              <p key={key.join()}>
                <code className="text-xs">{key.join(".")}</code> is now{" "}
                {JSON.stringify(valueAt(policy, key) ?? undefined) ?? "not set"}.
              </p>
            ))}
            <Button onClick={() => save(movedTo(company, draft))}>Put my draft in its place</Button>
          </>
        }
      >
        {children}
      </EditForm>
    </SettingsContext>
  );
}
