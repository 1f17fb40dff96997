import { Facts } from "@/components/ui/facts";

const KEYS = {
  "In the queue": {
    "Next or previous row": "J / K",
    "Open the ticket": "Enter",
    "Select the row": "X",
    "Previous or next page": "[ / ]",
    Search: "/",
  },
  "On a ticket": {
    Approve: "A, then Enter",
    "Acknowledge later messages": "A, then Space",
    "Edit the amount or the reply": "E",
    Deny: "D",
    "Propose another action": "P",
    "Undo an approval": "Z",
    "Reply, or add a note": "R / N",
    "Next or previous ticket": "J / K",
    "Back to the queue": "U",
  },
  Anywhere: {
    "New ticket": "C",
    "Submit a form": "Ctrl or ⌘ + Enter",
    "Leave a dialog or a field": "Esc",
    "This help": "?",
  },
};

export function KeyHelp() {
  return (
    <div className="space-y-4">
      {Object.entries(KEYS).map(([place, keys]) => (
        <section key={place}>
          <h3 className="mb-1.5 font-medium">{place}</h3>
          <Facts
            rows={Object.entries(keys).map(([does, key]) => [
              does,
              <kbd key={key} className="rounded bg-subtle px-1.5 py-0.5 font-sans text-xs font-medium">
                {key}
              </kbd>,
            ])}
          />
        </section>
      ))}
    </div>
  );
}
