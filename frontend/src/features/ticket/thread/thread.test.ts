import { expect, test } from "vitest";

import type { Evidence, Message, Status } from "@/lib/api/types";

import { latestFollowUp, splitThread, waitingDraft } from "./thread";

const thread = (...kinds: Message["kind"][]) =>
  kinds.map((kind, id) => ({ id: String(id), kind }) as Message);
const ids = (messages: Message[]) => messages.map(({ id }) => id).join("");

test("neither a first message nor an auto-reply is a follow-up", () => {
  expect(latestFollowUp(thread("inbound", "reply", "attached"))).toBeUndefined();
  expect(latestFollowUp(thread("inbound", "reply", "inbound", "attached"))?.id).toBe("2");
});

test("a short thread is shown whole", () => {
  expect(splitThread(thread("inbound", "reply", "note", "inbound")).folded).toEqual([]);
});

test("a long thread keeps its order, and never folds the customer's last message", () => {
  const { folded, shown } = splitThread(
    thread("inbound", "reply", "inbound", "reply", "inbound", "note", "note", "note"),
  );
  expect([ids(folded), ids(shown)]).toEqual(["01", "234567"]);
});

test.each<[Status, boolean, string | undefined]>([
  ["needs_identity", false, "2"],
  ["needs_identity", true, undefined],
  ["awaiting_task", false, undefined],
])("on a ticket that is %s, with its reply sent: %s, the draft to send is %s", (status, sent, id) => {
  const evidence = { ticket: { status, reply: { sent } }, messages: thread("inbound", "draft", "draft") };
  expect(waitingDraft(evidence as Evidence)?.id).toBe(id);
});
