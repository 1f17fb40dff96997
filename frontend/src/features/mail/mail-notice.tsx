import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import { Notice } from "@/components/ui/notice";
import { mailCountsQuery } from "@/lib/api/mail";
import { plural } from "@/lib/format";

/** For the queue, where staff spend the day. A message that is set aside is in none of its tabs. */
export function MailNotice() {
  const { stuck = 0, set_aside = 0 } = useQuery(mailCountsQuery).data ?? {};
  if (stuck + set_aside === 0) return null;
  return (
    <Notice tone="warn">
      {set_aside > 0 && `${plural(set_aside, "message is", "messages are")} set aside, with no ticket. `}
      {stuck > 0 && `${plural(stuck, "reply", "replies")} did not reach the customer. `}
      <Link className="font-medium whitespace-nowrap underline underline-offset-2" to="/mail">
        See the mail
      </Link>
    </Notice>
  );
}
