import { useSearchParams } from "react-router";

import { DialogButton } from "@/components/ui/dialog-button";
import { useIsAtLeast } from "@/lib/api/session";

import { exportAddress } from "./api";
import { VerifyForm } from "./verify-form";

export function AuditActions() {
  const [params] = useSearchParams();
  const mayVerify = useIsAtLeast("lead");
  return (
    <>
      {(["csv", "jsonl"] as const).map((format) => (
        <a key={format} className="link mr-1 py-1.5" href={exportAddress(params, format)} download>
          Export {format.toUpperCase()}
        </a>
      ))}
      {mayVerify && (
        <DialogButton label="Verify the chain" title="Verify the chain">
          {() => <VerifyForm />}
        </DialogButton>
      )}
    </>
  );
}
