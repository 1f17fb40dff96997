import { RevealedText } from "@/components/revealed-text";
import { Notice } from "@/components/ui/notice";
import type { Schemas } from "@/lib/api/types";

/** What the customer asked that the proposal neither does nor answers. */
export function LeftOpen({ proposal: { left_open } }: { proposal: Schemas["ProposalView"] }) {
  if (left_open.length === 0) return null;
  return (
    <Notice tone="warn">
      <p className="font-semibold">Also asked, and left for a person</p>
      <ul aria-label="Left open" className="list-disc pl-4">
        {left_open.map((request, index) => (
          <li key={index}>
            <bdi>
              <RevealedText text={request} />
            </bdi>
          </li>
        ))}
      </ul>
    </Notice>
  );
}
