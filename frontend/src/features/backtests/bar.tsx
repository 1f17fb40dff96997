interface Part {
  size: number;
  fill: string;
}

/** Parts laid end to end, on a scale where `whole` fills the width. The figures beside it say the same. */
export function Bar({ parts, whole }: { parts: Part[]; whole: number }) {
  const percent = (some: Part[]) =>
    `${(100 * some.reduce((sum, { size }) => sum + size, 0)) / (whole || 1)}%`;
  return (
    <svg aria-hidden className="h-3 w-full rounded-sm bg-subtle">
      {parts.map((part, index) => (
        <rect
          key={index}
          x={percent(parts.slice(0, index))}
          width={percent([part])}
          height="100%"
          className={part.fill}
        />
      ))}
    </svg>
  );
}

export const Swatch = ({ fill }: { fill: string }) => (
  <svg aria-hidden className="size-2.5 shrink-0">
    <rect width="100%" height="100%" rx="2" className={fill} />
  </svg>
);
