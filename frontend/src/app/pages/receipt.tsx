import { useQuery } from "@tanstack/react-query";
import { Printer } from "lucide-react";
import { useParams } from "react-router";

import { Button } from "@/components/ui/button";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { useReceipt } from "@/features/receipt/api";
import { Receipt } from "@/features/receipt/receipt";
import { statusQuery } from "@/lib/api/company";

export default function ReceiptPage() {
  const query = useReceipt(useParams().id ?? "");
  const company = useQuery(statusQuery).data?.company;
  return (
    <div className="mx-auto max-w-3xl">
      <Page
        title={company ? `Receipt · ${company}` : "Receipt"}
        actions={
          <Button className="print:hidden" disabled={!query.data} onClick={() => window.print()}>
            <Printer /> Print
          </Button>
        }
      >
        <Loaded query={query}>{(receipt) => <Receipt receipt={receipt} />}</Loaded>
      </Page>
    </div>
  );
}
