import { Page } from "@/components/ui/page";
import { KeysCard } from "@/features/people/keys-card";
import { PeopleCard } from "@/features/people/people-card";
import { SignInCard } from "@/features/people/sign-in-card";
import { useSession } from "@/lib/api/session";

export default function PeoplePage() {
  const isAdmin = useSession().role === "admin";
  return (
    <Page title="People and keys">
      <PeopleCard canManage={isAdmin} />
      <SignInCard />
      {isAdmin ? (
        <KeysCard />
      ) : (
        <p className="text-muted">Only an admin can change people or see API keys.</p>
      )}
    </Page>
  );
}
