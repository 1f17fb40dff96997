export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** The top of an axis: the least round number that holds `largest`. */
export function axisTop(largest: number) {
  if (largest <= 0) return 2;
  const magnitude = 10 ** Math.floor(Math.log10(largest));
  return magnitude * ([2, 4, 6, 8].find((step) => step * magnitude >= largest) ?? 10);
}

/** Where each part of a stacked bar starts, and how long it is, in percent of `whole`. */
export const stack = (values: number[], whole: number) =>
  values.map((value, index) => ({
    start: (100 * sum(values.slice(0, index))) / whole,
    length: (100 * value) / whole,
  }));

export const percent = (part: number, whole: number) =>
  whole ? `${Math.round((100 * part) / whole)}%` : "–";
