export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** The top of an axis: the least round number that holds `largest`. */
export function axisTop(largest: number) {
  if (largest <= 0) return 2;
  const magnitude = 10 ** Math.floor(Math.log10(largest));
  return magnitude * ([2, 4, 6, 8].find((step) => step * magnitude >= largest) ?? 10);
}

/** How far the parts of a bar reach above zero, and below it. */
export const above = (values: number[]) => sum(values.filter((value) => value > 0));
export const below = (values: number[]) => sum(values.filter((value) => value < 0).map(Math.abs));

/** Where each part of a stacked bar starts, and how long it is, in percent of `whole`. Negative parts go down. */
export const stack = (values: number[], whole: number) =>
  values.map((value, index) => ({
    start: (100 * (value < 0 ? -below(values.slice(0, index + 1)) : above(values.slice(0, index)))) / whole,
    length: (100 * Math.abs(value)) / whole,
  }));

export const percent = (part: number, whole: number) =>
  whole ? `${Math.round((100 * part) / whole)}%` : "–";
