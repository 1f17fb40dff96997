import { ButtonLink } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog-button";
import { Form } from "@/components/ui/form";
import { useIsAtLeast } from "@/lib/api/session";

import { useProposeEdit } from "./api";
import { isFromHelpCentre, linkToEdit } from "./links";

interface Props {
  source: string;
  version: number;
}

function RemovalForm({ source, version }: Props) {
  const propose = useProposeEdit();
  return (
    <Form
      submitLabel="Review the change"
      request={propose}
      onSubmit={() => propose.mutate({ base_version: version, remove_article: source, settings: [] })}
    >
      <p>It stays until the change is accepted, and can be brought back from the history.</p>
    </Form>
  );
}

export function ArticleActions({ source, version }: Props) {
  if (!useIsAtLeast("lead")) return null;
  if (isFromHelpCentre(source)) return <p className="text-muted">Edit it in your help centre.</p>;
  return (
    <div className="flex gap-2">
      <ButtonLink to={linkToEdit(source)}>Edit</ButtonLink>
      <DialogButton label="Remove" title="Remove this article?">
        {() => <RemovalForm source={source} version={version} />}
      </DialogButton>
    </div>
  );
}
