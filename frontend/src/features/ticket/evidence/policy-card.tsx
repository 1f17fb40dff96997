import { Link } from "react-router";

import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Fold } from "@/components/ui/fold";
import { Markdown } from "@/components/ui/markdown";
import type { Schemas } from "@/lib/api/types";
import { plural } from "@/lib/format";

type Passage = Schemas["Passage"];

function Source({ passage: { source, title, heading, public: isPublic } }: { passage: Passage }) {
  return (
    <span className="text-xs">
      <Link className="link" to={`/policy?${new URLSearchParams({ doc: source })}`}>
        {heading && heading !== title ? `${title} › ${heading}` : title}
      </Link>{" "}
      {!isPublic && <Badge>Internal</Badge>}
    </span>
  );
}

export function PolicyCard({ passages: [best, ...others] }: { passages: Passage[] }) {
  if (!best) return null;
  return (
    <Card title="Policy" aside={<Source passage={best} />}>
      <Markdown source={best.text} />
      {others.length > 0 && (
        <Fold summary={plural(others.length, "more passage")}>
          {others.map((passage, index) => (
            <div key={index}>
              <Source passage={passage} />
              <Markdown source={passage.text} />
            </div>
          ))}
        </Fold>
      )}
    </Card>
  );
}
