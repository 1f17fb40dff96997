import { Link } from "react-router";

import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { useIsAtLeast } from "@/lib/api/session";
import type { Schemas } from "@/lib/api/types";
import { plural } from "@/lib/format";

import { useGoBack, useVersions } from "./api";
import { describeChange } from "./describe";
import { FileDiffs } from "./file-diff";

function Origin({ version }: { version: Schemas["VersionSummary"] }) {
  const { origin, author, accepted_by, accepted_at } = version;
  const from = {
    console: `By ${author}`,
    disk: "From the company folder",
    help_centre: "From the help centre",
  };
  return (
    <span>
      {from[origin]}. Accepted by {accepted_by}, <Time at={accepted_at} />
    </span>
  );
}

export function VersionList() {
  const query = useVersions();
  return (
    <Card title="Versions" flush>
      <Loaded query={query}>
        {({ pages }) => (
          <ol>
            {pages
              .flatMap(({ items }) => items)
              .map((each) => (
                <li
                  key={each.version}
                  className="flex flex-wrap items-center gap-x-3 gap-y-1 border-t px-4 py-2"
                >
                  <Link className="link font-medium" to={`/policy/history/${each.version}`}>
                    Version {each.version}
                  </Link>
                  <span className="min-w-0">{describeChange(each)}</span>
                  {each.in_force && <Badge tone="good">In force</Badge>}
                  <span className="text-xs text-muted sm:ml-auto">
                    <Origin version={each} />
                  </span>
                </li>
              ))}
          </ol>
        )}
      </Loaded>
      {query.hasNextPage && (
        <div className="border-t p-2 text-center">
          <Button disabled={query.isFetching} onClick={() => void query.fetchNextPage()}>
            Show older
          </Button>
        </div>
      )}
    </Card>
  );
}

function WaysBack({ version: { version, previous, in_force, origin } }: { version: Schemas["Version"] }) {
  const goBack = useGoBack(version);
  const canUndo = previous !== null && origin !== "help_centre";
  if (!useIsAtLeast("lead") || (in_force && !canUndo)) return null;
  return (
    <>
      <ErrorNotice error={goBack.error} />
      <div className="flex flex-wrap items-center gap-2">
        {canUndo && (
          <Button disabled={goBack.isPending} onClick={() => goBack.mutate("undo")}>
            Undo this change
          </Button>
        )}
        {!in_force && (
          <Button disabled={goBack.isPending} onClick={() => goBack.mutate("restore")}>
            Go back to this version
          </Button>
        )}
        <p className="text-muted">You will see what that changes before anyone accepts it.</p>
      </div>
    </>
  );
}

export function VersionCard({ version }: { version: Schemas["Version"] }) {
  const { files, problem, previous, replayed, turned } = version;
  return (
    <Card title={describeChange(version)} aside={<Origin version={version} />}>
      {problem && <Notice tone="bad">{problem}</Notice>}
      {previous === null && <p className="text-muted">This is the first version.</p>}
      <FileDiffs files={files} />
      {replayed !== null && (
        <p>
          {turned.length || "None"} of {plural(replayed, "recent ticket")} would have come out differently
          {turned.length > 0 ? ":" : "."}
          {turned.map(({ id, number }) => (
            <Link key={id} className="link ml-2 inline-block" to={`/tickets/${id}?tab=all`}>
              #{number}
            </Link>
          ))}
        </p>
      )}
      <WaysBack key={version.version} version={version} />
    </Card>
  );
}
