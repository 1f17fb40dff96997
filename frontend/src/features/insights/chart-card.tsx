import type { ReactNode } from "react";

import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { Fold } from "@/components/ui/fold";
import { TextTable } from "@/components/ui/table";

export const FILLS = ["fill-chart-1", "fill-chart-2", "fill-chart-3", "fill-muted"];

export interface Chart {
  title: string;
  series: string[];
  /** `values` holds one figure for each series, as the server wrote it. */
  bars: { label: string; values: (number | string)[] }[];
  empty: string;
  /** Shown above the bars. */
  total?: ReactNode;
}

/** The frame of every chart: a legend, and the same figures as a table for those who cannot see it. */
export function ChartCard({
  chart: { title, series, bars, empty, total },
  axis,
  children,
}: {
  chart: Chart;
  axis: string;
  children: ReactNode;
}) {
  const filled = bars.filter((bar) => bar.values.some((value) => Number(value) !== 0));
  if (filled.length === 0)
    return (
      <Card title={title}>
        <Empty title={empty} />
      </Card>
    );

  const legend = series.map((name, index) => (
    <span key={name} className="flex items-center gap-1">
      <svg aria-hidden className="size-2.5">
        <rect width="100%" height="100%" rx="2" className={FILLS[index]} />
      </svg>
      {name}
    </span>
  ));
  return (
    <Card title={title} aside={series.length > 1 && legend}>
      {total}
      {children}
      <Fold summary="Figures">
        <TextTable
          label={`${title}, as figures`}
          columns={[axis, ...series]}
          rows={filled.map((bar) => [bar.label, ...bar.values])}
        />
      </Fold>
    </Card>
  );
}
