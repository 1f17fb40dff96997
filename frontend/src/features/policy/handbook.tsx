import { Lock } from "lucide-react";
import { Link, useNavigate, useSearchParams } from "react-router";

import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { SelectField } from "@/components/ui/fields";
import { Markdown } from "@/components/ui/markdown";
import { useIsAtLeast } from "@/lib/api/session";
import type { Schemas } from "@/lib/api/types";

import { ArticleActions } from "./article-actions";
import { linkToRead } from "./links";
import { Rules } from "./rules";

const RULES = { source: "", title: "Rules and limits", public: true };

function EditLinks() {
  if (!useIsAtLeast("lead")) return null;
  return (
    <div className="flex flex-wrap gap-2">
      <ButtonLink to="/policy/figures">Edit the figures</ButtonLink>
      <ButtonLink to="/policy/voice">Edit the voice</ButtonLink>
      <ButtonLink to="/policy/actions">Edit your own actions</ButtonLink>
    </div>
  );
}

export function Handbook({ company }: { company: Schemas["CompanyView"] }) {
  const [params] = useSearchParams();
  const navigate = useNavigate();
  const doc = company.docs.find(({ source }) => source === params.get("doc"));
  const contents = [RULES, ...company.docs];
  const current = (doc ?? RULES).source;

  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[16rem_minmax(0,1fr)]">
      <div className="lg:hidden">
        <SelectField
          label="Read"
          value={current}
          onChange={(event) => void navigate(linkToRead(event.target.value))}
        >
          {contents.map(({ source, title }) => (
            <option key={source} value={source}>
              {title}
            </option>
          ))}
        </SelectField>
      </div>
      <nav aria-label="Docs" className="max-lg:hidden">
        {contents.map((entry) => (
          <Link
            key={entry.source}
            to={linkToRead(entry.source)}
            aria-current={entry.source === current && "page"}
            className="flex items-center justify-between gap-2 rounded-md px-2 py-1.5 text-muted hover:text-ink aria-[current=page]:bg-subtle aria-[current=page]:text-ink"
          >
            {entry.title}
            {!entry.public && <Lock role="img" aria-label="Internal" className="size-3.5" />}
          </Link>
        ))}
      </nav>
      {doc ? (
        <Card
          title={doc.title}
          aside={
            <Badge tone={doc.public ? "neutral" : "warn"}>
              {doc.public ? "Public: a reply may quote it" : "Internal: never quoted"}
            </Badge>
          }
        >
          <ArticleActions source={doc.source} version={company.policy_version} />
          {doc.url && <p className="text-muted">Link: {doc.url}</p>}
          <div className="max-w-prose">
            <Markdown source={doc.body.replace(/^\s*# .*/, "")} />
          </div>
        </Card>
      ) : (
        <div className="space-y-3">
          <EditLinks />
          <Rules company={company} />
        </div>
      )}
    </div>
  );
}
