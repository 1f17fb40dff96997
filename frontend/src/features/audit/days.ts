/** The day itself if it is one that can be filtered by, or else "". A year that is half typed is not. */
export function usableDay(day: string | null) {
  if (!day || !/^[12]\d{3}-\d\d-\d\d$/.test(day)) return "";
  return new Date(day).toJSON()?.startsWith(day) ? day : "";
}

/** The start of a day in the reader's own time zone, which is the one that the log is shown in. */
export function startOf(day: string | null, daysLater = 0) {
  if (!usableDay(day)) return undefined;
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return date.toISOString();
}
