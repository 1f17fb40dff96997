import { Badge } from "@/components/ui/badge";
import { Fold } from "@/components/ui/fold";
import { Notice } from "@/components/ui/notice";
import type { Tone } from "@/components/ui/tones";
import type { Schemas } from "@/lib/api/types";
import { humanise } from "@/lib/format";

type Report = Schemas["LayerReport"];

const VERDICTS: Record<Report["verdict"], Tone> = {
  pass: "good",
  notice: "neutral",
  flag: "warn",
  block: "bad",
};

function summaryOf(reports: Report[]) {
  const has = (verdict: Report["verdict"]) => reports.some((report) => report.verdict === verdict);
  if (has("block")) return "blocked";
  if (has("flag")) return "flagged";
  return has("notice") ? "no flags" : "all five layers pass";
}

/** Each layer's reason, folded away unless one of them objects. */
export function GuardLayers({ reports }: { reports: Report[] }) {
  if (reports.length === 0) return null;
  const objects = reports.some(({ verdict }) => verdict === "flag" || verdict === "block");
  // The classifier was down, or read only part of the ticket.
  const partlyScreened = reports.find(({ layer, verdict }) => layer === "rules" && verdict === "notice");
  return (
    <>
      {partlyScreened && !objects && <Notice tone="warn">{partlyScreened.reason}</Notice>}
      <Fold summary={`Guard: ${summaryOf(reports)}`} startsOpen={objects}>
        <ul aria-label="The guard's layers" className="divide-y rounded-md border text-xs">
          {reports.map(({ layer, verdict, reason }) => (
            <li
              key={layer}
              className="grid grid-cols-[4rem_minmax(0,1fr)_auto] items-baseline gap-2 px-3 py-1.5"
            >
              <span className="font-medium">{humanise(layer)}</span>
              <span className={verdict === "pass" ? "text-muted" : undefined}>{reason}</span>
              <Badge tone={VERDICTS[verdict]}>{humanise(verdict)}</Badge>
            </li>
          ))}
        </ul>
      </Fold>
    </>
  );
}
