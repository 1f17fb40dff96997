import type { ReactNode } from "react";

import { Badge } from "@/components/ui/badge";
import { DialogButton } from "@/components/ui/dialog-button";
import { useIsAtLeast } from "@/lib/api/session";

interface Props {
  name: string;
  isOn: boolean;
  does: ReactNode;
  /** The form that confirms the change. */
  children: ReactNode;
}

/** A setting that everyone sees, and an admin turns on and off. */
export function SwitchRow({ name, isOn, does, children }: Props) {
  const verb = isOn ? "Turn off" : "Turn on";
  const title = `${verb} ${name.toLowerCase()}`;
  return (
    <div className="flex items-start justify-between gap-3">
      <div>
        <p className="font-medium">
          {name} <Badge tone={isOn ? "accent" : "neutral"}>{isOn ? "On" : "Off"}</Badge>
        </p>
        <p className="mt-0.5 text-muted">{does}</p>
      </div>
      {useIsAtLeast("admin") && (
        // The key closes the dialog once the setting has changed, so that an "on" never turns into an "off".
        <DialogButton key={verb} label={verb} aria-label={title} title={`${title}?`}>
          {() => children}
        </DialogButton>
      )}
    </div>
  );
}
