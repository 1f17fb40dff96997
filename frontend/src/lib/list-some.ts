/** The first few of a long list, and how many more there are. */
export function listSome(items: string[], most = 5) {
  const more = items.length - most;
  return items.slice(0, most).join(", ") + (more > 0 ? ` and ${more.toLocaleString()} more` : "");
}
