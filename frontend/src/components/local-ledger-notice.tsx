import { useQuery } from "@tanstack/react-query";

import { statusQuery } from "@/lib/api/company";

import { Notice } from "./ui/notice";

/** Stands beside every button that approves an action. */
export function LocalLedgerNotice() {
  if (!useQuery(statusQuery).data?.local_ledger) return null;
  return (
    <Notice tone="warn">
      <strong className="font-semibold">This pays nobody.</strong> No provider is connected, so an action only
      changes the local ledger.
    </Notice>
  );
}
