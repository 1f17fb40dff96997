import { useMutation } from "@tanstack/react-query";

import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/fields";

/** A link or a key, which the server shows only once. */
export function Secret({ label, hint, value }: { label: string; hint: string; value: string }) {
  const copy = useMutation({ mutationFn: async () => navigator.clipboard.writeText(value) });
  return (
    <div className="space-y-3">
      <TextField
        label={label}
        hint={`${hint} It cannot be shown again.`}
        value={value}
        readOnly
        autoFocus
        onFocus={(event) => event.target.select()}
      />
      <div className="flex items-center justify-end gap-3">
        <span role="status" className="text-muted">
          {copy.isSuccess && "Copied."}
          {copy.isError && "The browser refused. Copy it from the field."}
        </span>
        <Button variant="primary" onClick={() => copy.mutate()}>
          Copy
        </Button>
      </div>
    </div>
  );
}
