import { LogOut } from "lucide-react";

import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { ErrorNotice } from "@/components/ui/error-notice";

import { useSignOut } from "./api";

export function SignOutButton() {
  const signOut = useSignOut();
  return (
    <>
      <Button variant="quiet" aria-label="Sign out" title="Sign out" onClick={() => signOut.mutate()}>
        <LogOut />
      </Button>
      {signOut.error && (
        <Dialog title="You are still signed in" onClose={signOut.reset}>
          <ErrorNotice error={signOut.error} />
        </Dialog>
      )}
    </>
  );
}
