import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Checkbox, TextArea, TextField } from "@/components/ui/fields";
import { Loaded } from "@/components/ui/loaded";
import { Markdown } from "@/components/ui/markdown";
import { useDraft } from "@/hooks/use-draft";
import { companyQuery } from "@/lib/api/company";
import type { Schemas } from "@/lib/api/types";

import { useCheck, useProposeEdit } from "./api";
import { EditForm } from "./edit-form";
import { useKeepSent } from "./sent-drafts";

export type ArticleDraft = Schemas["ArticleFields"];

interface Props {
  /** An article in force has its `source` and `version`. A new one may start from some text. */
  initial?: Partial<Schemas["EditableArticle"]>;
  /** Tells this new article's draft from those of others. */
  draftName?: string;
  /** Goes above the preview. */
  aside?: (draft: ArticleDraft, baseVersion: number) => ReactNode;
}

function Editor({ initial = {}, draftName = "new", aside, version }: Props & { version: number }) {
  const name = `policy/articles/${initial.source ?? draftName}`;
  const draft = useDraft(name);
  const fields = {
    title: initial.title ?? "",
    body: initial.body ?? "",
    url: initial.url ?? "",
    audience: initial.public ? "public" : "internal",
    base: String(version),
    ...draft.fields,
  };
  const change = (changes: Partial<typeof fields>) => draft.change({ ...fields, ...changes });
  const hasDraft = draft.fields.base !== undefined;

  const { title, body, url } = fields;
  const article = { source: initial.source, title, body, url, public: fields.audience === "public" };
  const base_version = initial.source ? Number(fields.base) : version;
  const form = hasDraft || !initial.source ? { base_version, article, settings: [] } : null;
  const [check, propose] = [useCheck(form), useProposeEdit(useKeepSent(name, fields))];
  const bind = (field: "title" | "body" | "url") => ({
    value: fields[field],
    onChange: ({ target }: { target: { value: string } }) => change({ [field]: target.value }),
    // An empty field is no mistake until the form is sent.
    error:
      fields[field] || propose.error
        ? check?.mistakes.find((each) => each.field === field)?.message
        : undefined,
  });

  return (
    <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-2">
      <Card title="Article" aside={initial.source?.replace(/\.html?$/i, "$&, which is saved as Markdown")}>
        <EditForm
          form={form}
          check={check}
          propose={propose}
          onDiscard={hasDraft ? draft.discard : undefined}
          inConflict={
            <>
              <TextArea label={`As it is now: ${initial.title}`} readOnly rows={8} value={initial.body} />
              <Button onClick={() => change({ base: String(version) })}>Put my draft in its place</Button>
            </>
          }
        >
          <TextField label="Title" dir="auto" {...bind("title")} />
          <TextArea
            label="Text"
            rows={16}
            hint="Markdown. Start a line with ## for a heading, such as the question that the part answers."
            {...bind("body")}
          />
          <Checkbox
            label="Public"
            hint="A reply may quote it. Otherwise it is internal, and only staff see it."
            checked={article.public}
            onChange={({ target }) => change({ audience: target.checked ? "public" : "internal" })}
          />
          <TextField
            label="Link"
            inputMode="url"
            hint="Where customers can read it, if anywhere."
            {...bind("url")}
          />
        </EditForm>
      </Card>
      <div className="space-y-3">
        {aside?.(article, base_version)}
        <Card title="Preview">
          {body.trim() ? <Markdown source={body} /> : <p className="text-muted">The text will show here.</p>}
        </Card>
      </div>
    </div>
  );
}

export function ArticleEditor(props: Props) {
  return (
    <Loaded query={useQuery(companyQuery)}>
      {(company) => <Editor {...props} version={props.initial?.version ?? company.policy_version} />}
    </Loaded>
  );
}
