const date = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const formatDate = (iso: string) => date.format(new Date(iso));
export const formatDateTime = (iso: string) => dateTime.format(new Date(iso));

/** An amount stays the string that the server sent: a float could change it. */
export const formatMoney = (amount: string, currency: string) => `${amount}\u00a0${currency}`;

export function formatAge(ms: number) {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes}m`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / (24 * 60))}d`;
}

export function formatDuration(seconds: number) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  return seconds < 3600 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function formatSize(bytes: number) {
  if (bytes < 1024) return plural(bytes, "byte");
  return bytes < 1000 * 1024 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}

export const plural = (count: number, noun: string, nouns = `${noun}s`) =>
  `${count.toLocaleString()} ${count === 1 ? noun : nouns}`;

/** `needs_identity` as "Needs identity". */
export const humanise = (code: string) => code.charAt(0).toUpperCase() + code.slice(1).replace(/[_.]/g, " ");

export const planTitle = ({ plan_titles }: { plan_titles: Record<string, string> }, plan: string) =>
  plan_titles[plan] ?? humanise(plan);

export const formatPrice = ({
  monthly_amount,
  currency,
}: {
  monthly_amount: string | null;
  currency: string;
}) => (monthly_amount === null ? "Unknown" : formatMoney(monthly_amount, currency));
