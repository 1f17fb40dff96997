import { useState } from "react";

import { CustomerList, CustomerMatches } from "@/components/customer-list";
import { ErrorNotice } from "@/components/ui/error-notice";
import { TextField } from "@/components/ui/fields";
import type { CustomerSummary, Evidence } from "@/lib/api/types";

import { usePickCustomer } from "../api";

export function CustomerPicker({
  evidence: { ticket, candidates },
  onDone,
}: {
  evidence: Evidence;
  onDone?: () => void;
}) {
  const [words, setWords] = useState("");
  const pick = usePickCustomer(ticket.id);
  const onPick = ({ id }: CustomerSummary) =>
    pick.isPending || pick.mutate({ customer_id: id }, { onSuccess: onDone });
  return (
    <div className="space-y-3">
      <TextField
        label="Search customers"
        hint="Picking says whose account this is about. It does not prove who wrote."
        type="search"
        maxLength={200}
        value={words}
        onChange={(event) => setWords(event.target.value)}
      />
      <ErrorNotice error={pick.error} />
      {words.trim() ? (
        <CustomerMatches words={words} onPick={onPick} />
      ) : (
        candidates.length > 0 && <CustomerList customers={candidates} onPick={onPick} />
      )}
    </div>
  );
}
