import { type Chart, ChartCard, FILLS } from "./chart-card";
import { above, axisTop, below, stack } from "./scale";

const tick = new Intl.NumberFormat(undefined, { notation: "compact", maximumSignificantDigits: 3 });

export function DailyChart(chart: Chart) {
  const { title, series, bars } = chart;
  const largest = (side: typeof above) => Math.max(...bars.map((bar) => side(bar.values.map(Number))));
  const top = axisTop(Math.max(largest(above), largest(below)));
  // The lines are evenly spaced, and go below zero only as far as a bar does.
  const depth = (Math.ceil((2 * largest(below)) / top) * top) / 2;
  const lines = [top, top / 2, 0, -top / 2, -top].filter((value) => value >= -depth);
  const yOf = (value: number) => (100 * (top - value)) / (top + depth);
  const slot = 100 / bars.length;
  return (
    <ChartCard chart={chart} axis="Day">
      <div className="pt-3 pb-5 pl-10">
        <svg
          role="img"
          aria-label={`${title}, by day. The figures follow.`}
          className="h-36 w-full overflow-visible fill-muted text-[11px] tabular-nums"
        >
          {lines.map((value) => (
            <g key={value}>
              <line x2="100%" y1={`${yOf(value)}%`} y2={`${yOf(value)}%`} className="stroke-line" />
              <text x={-8} y={`${yOf(value)}%`} dy={4} textAnchor="end">
                {tick.format(value)}
              </text>
            </g>
          ))}
          {bars.map(({ label, values }, day) => (
            <g key={label}>
              <title>{`${label}: ${series.map((name, index) => `${name} ${values[index]}`).join(", ")}`}</title>
              {stack(values.map(Number), top + depth).map(({ start, length }, index) => (
                <rect
                  key={index}
                  x={`${(day + 0.15) * slot}%`}
                  width={`${0.7 * slot}%`}
                  y={`${yOf(0) - start - length}%`}
                  height={`${length}%`}
                  className={FILLS[index]}
                />
              ))}
            </g>
          ))}
          <text y="100%" dy={18}>
            {bars[0]?.label}
          </text>
          <text x="100%" y="100%" dy={18} textAnchor="end">
            {bars.at(-1)?.label}
          </text>
        </svg>
      </div>
    </ChartCard>
  );
}
