import { type Chart, ChartCard, FILLS } from "./chart-card";
import { stack, sum } from "./scale";

export function ShareChart(chart: Chart) {
  return (
    <ChartCard chart={chart} axis="Action">
      <div className="space-y-3 pt-2">
        {chart.bars.map(({ label, values }) => {
          const total = sum(values.map(Number));
          return (
            <div key={label} className="grid grid-cols-[6.5rem_minmax(0,1fr)_3rem] items-center gap-2">
              {label}
              <svg
                role="img"
                aria-label={chart.series.map((name, index) => `${name} ${values[index]}`).join(", ")}
                className="h-3.5 w-full rounded-sm"
              >
                {stack(values.map(Number), total || 1).map(({ start, length }, index) => (
                  <rect
                    key={index}
                    x={`${start}%`}
                    width={`${length}%`}
                    height="100%"
                    className={FILLS[index]}
                  />
                ))}
              </svg>
              <span className="text-right text-muted tabular-nums">{total.toLocaleString()}</span>
            </div>
          );
        })}
      </div>
    </ChartCard>
  );
}
