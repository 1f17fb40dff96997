export type Connection = "live" | "lost";

interface Listeners {
  /** Null means that any ticket may have changed. Every new stream starts with that. */
  onChange: (ticketIds: string[] | null) => void;
  onConnection: (connection: Connection) => void;
}

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 10_000;

/** Keeps one stream open while the tab is visible, and returns the function that ends it. */
export function followChanges({ onChange, onConnection }: Listeners) {
  let source: EventSource | undefined;
  let timer: number | undefined;
  let retryMs = FIRST_RETRY_MS;

  function disconnect() {
    clearTimeout(timer);
    source?.close();
  }

  function connect() {
    disconnect();
    // A browser allows six connections to a host across all its tabs.
    if (document.hidden) return;
    source = new EventSource("/api/v1/changes");
    source.onmessage = (event: MessageEvent<string>) => {
      retryMs = FIRST_RETRY_MS;
      onConnection("live");
      onChange((JSON.parse(event.data) as { tickets: string[] | null }).tickets);
    };
    // The browser's own retrying ends for good after any answer but 200.
    source.onerror = retryLater;
  }

  function retryLater() {
    disconnect();
    onConnection("lost");
    timer = window.setTimeout(connect, retryMs);
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
  }

  const listening = new AbortController();
  document.addEventListener("visibilitychange", connect, { signal: listening.signal });
  window.addEventListener("online", connect, { signal: listening.signal });
  window.addEventListener("offline", retryLater, { signal: listening.signal });
  connect();

  return () => {
    listening.abort();
    disconnect();
  };
}
