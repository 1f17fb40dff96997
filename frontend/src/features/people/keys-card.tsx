import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { DialogButton } from "@/components/ui/dialog-button";
import { Empty } from "@/components/ui/empty";
import { SelectField, TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { useDraft } from "@/hooks/use-draft";
import type { Schemas } from "@/lib/api/types";
import { formatDateTime, humanise } from "@/lib/format";

import { useApiKeys, useCreateKey, useRevokeKey } from "./api";
import { Secret } from "./secret";

type ApiKey = Schemas["ApiKey"];

function NewKeyForm() {
  const draft = useDraft("new-key");
  const create = useCreateKey(draft.discard);
  if (create.data?.token)
    return <Secret label="Key" hint="Send it as a bearer token." value={create.data.token} />;
  if (create.data) {
    return (
      <Notice tone="warn" role="alert">
        The key was made at the first try, but the answer with its token was lost. Revoke it, and make
        another.
        <Marks apiKey={create.data.key} />
      </Notice>
    );
  }
  return (
    <Form
      submitLabel="Create key"
      request={create}
      onSubmit={(field) => create.mutate({ name: field("name"), role: field("role") as ApiKey["role"] })}
    >
      <TextField label="Name" {...draft.bind("name")} required />
      <SelectField label="Role" hint="No key can decide." name="role">
        <option value="intake">Intake: submits tickets and follows its own</option>
        <option value="viewer">Viewer: reads everything</option>
      </SelectField>
    </Form>
  );
}

/** What tells two keys of one name apart. The audit log names a key by this id. */
function Marks({ apiKey: { id, token_end, created_at } }: { apiKey: ApiKey }) {
  return (
    <span className="block text-xs text-muted">
      {token_end && (
        <>
          Ends in <code className="text-ink">{token_end}</code> ·{" "}
        </>
      )}
      <code>{id}</code> · Created {formatDateTime(created_at)}
    </span>
  );
}

function Row({ apiKey }: { apiKey: ApiKey }) {
  const revoke = useRevokeKey(apiKey.id);
  return (
    <li className="flex items-center gap-2 border-t px-4 py-2">
      <p className="min-w-0 flex-1">
        <span className="mr-1 font-medium">{apiKey.name}</span> <Badge>{humanise(apiKey.role)}</Badge>
        <Marks apiKey={apiKey} />
      </p>
      {apiKey.revoked_at ? (
        <Badge tone="bad">Revoked</Badge>
      ) : (
        <DialogButton variant="quiet" className="-mr-2" label="Revoke" title={`Revoke ${apiKey.name}`}>
          {() => (
            <Form submitLabel="Revoke key" request={revoke} onSubmit={() => revoke.mutate()}>
              <p>
                Whatever uses this key stops working at once.
                <Marks apiKey={apiKey} />
              </p>
            </Form>
          )}
        </DialogButton>
      )}
    </li>
  );
}

export function KeysCard() {
  const query = useApiKeys();
  return (
    <Card
      title="API keys"
      flush
      aside={
        <DialogButton label="New key" title="New API key" className="text-sm text-ink">
          {() => <NewKeyForm />}
        </DialogButton>
      }
    >
      <Loaded query={query}>
        {(apiKeys) =>
          apiKeys.length > 0 ? (
            <ul>
              {apiKeys.map((apiKey) => (
                <Row key={apiKey.id} apiKey={apiKey} />
              ))}
            </ul>
          ) : (
            <Empty title="No keys yet">
              A key lets another system submit tickets through{" "}
              <a className="link" href="/docs">
                the API
              </a>
              .
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}
