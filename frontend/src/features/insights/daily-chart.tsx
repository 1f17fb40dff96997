import { type Chart, ChartCard, FILLS } from "./chart-card";
import { axisTop, stack, sum } from "./scale";

const tick = new Intl.NumberFormat(undefined, { notation: "compact", maximumSignificantDigits: 3 });

export function DailyChart(chart: Chart) {
  const { title, series, bars } = chart;
  const top = axisTop(Math.max(...bars.map((bar) => sum(bar.values.map(Number)))));
  const slot = 100 / bars.length;
  return (
    <ChartCard chart={chart} axis="Day">
      <div className="pt-3 pb-5 pl-10">
        <svg
          role="img"
          aria-label={`${title}, by day. The figures follow.`}
          className="h-36 w-full overflow-visible fill-muted text-[11px] tabular-nums"
        >
          {[0, 50, 100].map((y) => (
            <g key={y}>
              <line x2="100%" y1={`${y}%`} y2={`${y}%`} className="stroke-line" />
              <text x={-8} y={`${y}%`} dy={4} textAnchor="end">
                {tick.format(top * (1 - y / 100))}
              </text>
            </g>
          ))}
          {bars.map(({ label, values }, day) => (
            <g key={label}>
              <title>{`${label}: ${series.map((name, index) => `${name} ${values[index]}`).join(", ")}`}</title>
              {stack(values.map(Number), top).map(({ start, length }, index) => (
                <rect
                  key={index}
                  x={`${(day + 0.15) * slot}%`}
                  width={`${0.7 * slot}%`}
                  y={`${100 - start - length}%`}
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
