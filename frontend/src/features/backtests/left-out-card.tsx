import { Card } from "@/components/ui/card";
import { Fold } from "@/components/ui/fold";
import { plural } from "@/lib/format";

import type { Backtest } from "./api";

const FEW = 5;

export function LeftOutCard({ backtest: { skipped, skipped_count, notes } }: { backtest: Backtest }) {
  if (skipped_count + notes.length === 0) return null;
  return (
    <Card title="Left out">
      {skipped_count > 0 && (
        <Fold summary={`${plural(skipped_count, "row")} skipped`} startsOpen={skipped_count <= FEW}>
          <ul className="list-disc space-y-1 pl-4">
            {skipped.map((why, index) => (
              <li key={index}>{why}</li>
            ))}
            {skipped_count > skipped.length && (
              <li>And {(skipped_count - skipped.length).toLocaleString()} more.</li>
            )}
          </ul>
        </Fold>
      )}
      {notes.map((note) => (
        <p key={note} className="text-muted">
          {note}
        </p>
      ))}
    </Card>
  );
}
