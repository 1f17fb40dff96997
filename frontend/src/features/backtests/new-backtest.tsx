import { useState } from "react";
import { useNavigate } from "react-router";

import { Card } from "@/components/ui/card";
import { TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import type { Schemas } from "@/lib/api/types";

import { useReadHelpdesk, useUpload, whyNotUpload } from "./api";

const DAY_MS = 24 * 60 * 60 * 1000;
const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS).toISOString().slice(0, 10);

function useOpening() {
  const navigate = useNavigate();
  return { onSuccess: ({ id }: { id: string }) => void navigate(`/backtests/${id}`) };
}

export function UploadCard() {
  const [file, setFile] = useState<File>();
  const upload = useUpload();
  const opening = useOpening();
  return (
    <Card title="From a file">
      <Form
        submitLabel={upload.isPending ? "Reading the file…" : "Try these tickets"}
        request={upload}
        whyNot={whyNotUpload(file)}
        onSubmit={() => file && upload.mutate(file, opening)}
      >
        <TextField
          type="file"
          label="Past tickets"
          className="control file:mr-3 file:font-medium file:text-accent"
          hint="An mbox, or your helpdesk's CSV export with each ticket's id, e-mail address, date and text."
          required
          onChange={(event) => {
            setFile(event.target.files?.[0]);
            upload.reset();
          }}
        />
      </Form>
    </Card>
  );
}

export function HelpdeskCard({ name, title }: Schemas["HelpdeskName"]) {
  const read = useReadHelpdesk();
  const opening = useOpening();
  return (
    <Card title={`From ${title}`}>
      <Form
        submitLabel="Try these days"
        request={read}
        onSubmit={(field) =>
          read.mutate({ helpdesk: name, first_day: field("first"), last_day: field("last") }, opening)
        }
      >
        <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
          <TextField type="date" name="first" label="First day" defaultValue={daysAgo(90)} required />
          <TextField type="date" name="last" label="Last day" defaultValue={daysAgo(1)} required />
        </div>
        <p className="text-xs text-muted">Days are counted in UTC. Nothing is written to {title}.</p>
      </Form>
    </Card>
  );
}
