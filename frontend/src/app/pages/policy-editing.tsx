/** The pages under "Policy and docs". */

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useParams, useSearchParams } from "react-router";

import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { useArticle, useEdit, useVersion } from "@/features/policy/api";
import { ArticleEditor } from "@/features/policy/article-editor";
import { EditCard } from "@/features/policy/edit-card";
import { VersionCard, VersionList } from "@/features/policy/history";
import { useLessonDraft } from "@/features/policy/lessons/api";
import { LessonForm } from "@/features/policy/lessons/lesson-form";
import { Corrections, Lessons } from "@/features/policy/lessons/lists";
import { FigureSettings } from "@/features/policy/settings/figures";
import { OwnActionSettings } from "@/features/policy/settings/own-actions";
import { SettingsForm } from "@/features/policy/settings/settings-form";
import { VoiceSettings } from "@/features/policy/settings/voice";
import { companyQuery } from "@/lib/api/company";
import { useIsAtLeast } from "@/lib/api/session";

interface Props {
  title: string;
  children: ReactNode;
}

const UnderPolicy = (props: Props) => (
  <Page {...props} actions={<ButtonLink to="/policy">Back to the policy</ButtonLink>} />
);

function ForLeads({ title, children }: Props) {
  return (
    <UnderPolicy title={title}>
      {useIsAtLeast("lead") ? children : <Empty title="Only a lead or an admin can edit this." />}
    </UnderPolicy>
  );
}

function ExistingArticle({ source }: { source: string }) {
  return <Loaded query={useArticle(source)}>{(article) => <ArticleEditor initial={article} />}</Loaded>;
}

export function ArticlePage() {
  const source = useSearchParams()[0].get("source");
  return (
    <ForLeads title={source ? "Edit the article" : "New article"}>
      {source ? <ExistingArticle source={source} /> : <ArticleEditor />}
    </ForLeads>
  );
}

function SettingsPage({ name, title, children }: Props & { name: string }) {
  return (
    <ForLeads title={title}>
      <Loaded query={useQuery(companyQuery)}>
        {(company) => (
          <SettingsForm name={name} company={company}>
            {children}
          </SettingsForm>
        )}
      </Loaded>
    </ForLeads>
  );
}

export const FiguresPage = () => (
  <SettingsPage name="figures" title="Edit the figures">
    <FigureSettings />
  </SettingsPage>
);

export const VoicePage = () => (
  <SettingsPage name="voice" title="Edit the voice">
    <VoiceSettings />
  </SettingsPage>
);

export const OwnActionsPage = () => (
  <SettingsPage name="actions" title="Edit your own actions">
    <OwnActionSettings />
  </SettingsPage>
);

export const LessonsPage = () => (
  <UnderPolicy title="Lessons">
    <Corrections />
    <Lessons />
  </UnderPolicy>
);

function LessonFrom({ ticketId }: { ticketId: string }) {
  // A gap links here with the article that answers the ticket.
  const article = useSearchParams()[0].get("article");
  const asked = article && { kind: "question" as const, question: null, name: null, article, section: null };
  return (
    <Loaded query={useLessonDraft(ticketId)}>
      {(draft) => <LessonForm ticketId={ticketId} draft={asked ? { ...draft, meaning: asked } : draft} />}
    </Loaded>
  );
}

export function NewLessonPage() {
  const { ticketId = "" } = useParams();
  return (
    <ForLeads title="New lesson">
      <LessonFrom key={ticketId} ticketId={ticketId} />
    </ForLeads>
  );
}

export function EditPage() {
  const { id } = useParams();
  return (
    <UnderPolicy title={`Change ${id}`}>
      <Loaded query={useEdit(Number(id))}>{(edit) => <EditCard edit={edit} />}</Loaded>
    </UnderPolicy>
  );
}

export const HistoryPage = () => (
  <UnderPolicy title="History">
    <VersionList />
  </UnderPolicy>
);

export function VersionPage() {
  const { version } = useParams();
  return (
    <Page
      title={`Version ${version}`}
      actions={<ButtonLink to="/policy/history">Back to the history</ButtonLink>}
    >
      <Loaded query={useVersion(Number(version))}>{(found) => <VersionCard version={found} />}</Loaded>
    </Page>
  );
}
