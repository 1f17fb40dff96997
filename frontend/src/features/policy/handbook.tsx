import { Lock } from "lucide-react";
import { Link, useNavigate, useSearchParams } from "react-router";

import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { SelectField } from "@/components/ui/fields";
import { Markdown } from "@/components/ui/markdown";
import type { Schemas } from "@/lib/api/types";

import { Rules } from "./rules";

const RULES = { source: "", title: "Rules and limits", public: true };
const linkTo = (doc: string) => (doc ? `/policy?${new URLSearchParams({ doc })}` : "/policy");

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
          onChange={(event) => void navigate(linkTo(event.target.value))}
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
            to={linkTo(entry.source)}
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
          <div className="max-w-prose">
            <Markdown source={doc.body.replace(/^\s*# .*/, "")} />
          </div>
        </Card>
      ) : (
        <Rules company={company} />
      )}
    </div>
  );
}
