import { useQuery } from "@tanstack/react-query";

import { statusQuery } from "@/lib/api/company";

import type { Connection } from "./change-stream";

export function ServiceBanners({ connection }: { connection: Connection }) {
  const status = useQuery(statusQuery).data;
  return (
    <div role="status" className="sticky top-0 z-10 text-center text-xs *:border-b *:px-4 *:py-1.5">
      {connection === "lost" && (
        <p className="bg-warn-soft text-warn">Offline. What you see may be out of date. Reconnecting…</p>
      )}
      {status?.failing_over && (
        <p className="bg-subtle text-muted">
          The model failed to answer in the last five minutes, so the backup or the built-in engine stood in.
          Each proposal says which engine made it.
        </p>
      )}
    </div>
  );
}
