import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { Loaded } from "@/components/ui/loaded";

interface Props<Item> {
  title: string;
  empty: string;
  query: UseInfiniteQueryResult<Item[]>;
  children: (item: Item) => ReactNode;
}

export function ListCard<Item extends { id: string }>({ title, empty, query, children }: Props<Item>) {
  return (
    <Card title={title} flush>
      <Loaded query={query}>
        {(items) =>
          items.length === 0 ? (
            <Empty title={empty} />
          ) : (
            <ul>
              {items.map((item) => (
                <li key={item.id} className="space-y-2 border-t px-4 py-3">
                  {children(item)}
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      {query.hasNextPage && (
        <div className="border-t px-4 py-3">
          <Button disabled={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
            Show more
          </Button>
        </div>
      )}
    </Card>
  );
}
