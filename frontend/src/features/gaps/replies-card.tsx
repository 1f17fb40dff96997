import { Card } from "@/components/ui/card";
import type { Schemas } from "@/lib/api/types";

export function RepliesCard({ replies }: { replies: Schemas["StaffReply"][] }) {
  return (
    <Card title="What staff replied">
      <p className="text-muted">
        {replies.length === 0
          ? "Nobody has replied in their own words yet."
          : "Names and personal details are left out, but one can be missed. Check for anything that is about one customer."}
      </p>
      {replies.map(({ ticket_number, text }) => (
        <figure key={text} className="border-l-2 pl-3">
          <figcaption className="text-xs text-muted">On #{ticket_number}</figcaption>
          <p dir="auto" className="wrap-anywhere whitespace-pre-line">
            {text}
          </p>
        </figure>
      ))}
    </Card>
  );
}
