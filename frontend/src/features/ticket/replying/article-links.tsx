import { useQuery } from "@tanstack/react-query";
import { type RefObject, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";

import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/fields";
import { Loaded } from "@/components/ui/loaded";
import { companyQuery } from "@/lib/api/company";
import type { Evidence, Schemas } from "@/lib/api/types";

import { handoverOf } from "../handover/handover";
import { withParagraph } from "./inserting";

const MOST_FOUND = 6;

type Linked = Pick<Schemas["Article"], "source" | "title" | "url">;

function LinkButtons({ articles, onPick }: { articles: Linked[]; onPick: (article: Linked) => void }) {
  return articles.map((article) => (
    <Button key={article.source} className="max-w-full" onClick={() => onPick(article)}>
      <span className="truncate">{article.title}</span>
    </Button>
  ));
}

/** Those whose title has every word come before those whose text has. */
function matching(docs: Schemas["DocView"][], search: string) {
  const words = search.toLowerCase().split(/\s+/);
  const hasAll = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const byTitle = docs.filter(({ title }) => hasAll(title));
  const byText =
    byTitle.length < MOST_FOUND ? docs.filter(({ title, body }) => hasAll(`${title} ${body}`)) : [];
  return [...new Set([...byTitle, ...byText])].slice(0, MOST_FOUND);
}

function Search({ onPick }: { onPick: (article: Linked) => void }) {
  const [search, setSearch] = useState("");
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);
  const company = useQuery(companyQuery);
  const linked = company.data?.docs.filter((doc) => doc.public && doc.url) ?? [];
  const found = matching(linked, search);
  return (
    <div className="w-full space-y-2">
      <TextField
        ref={field}
        type="search"
        label="Find an article"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          // Or it would send the reply.
          event.preventDefault();
          event.stopPropagation();
          if (found[0]) onPick(found[0]);
        }}
      />
      <Loaded query={company}>
        {() => (
          <div className="flex flex-wrap gap-2">
            <LinkButtons articles={found} onPick={onPick} />
            <p role="status" className="text-muted empty:hidden">
              {found.length === 0 && `No public article ${linked.length ? "matches" : "has a link"}.`}
            </p>
          </div>
        )}
      </Loaded>
    </div>
  );
}

interface Props {
  evidence: Evidence;
  box: RefObject<HTMLTextAreaElement | null>;
  /** Whether the person has changed the text. */
  isTyped: boolean;
  onChange: (text: string) => void;
}

/** Puts a public article's link into the reply in `box`: one that the hand-over lists, or any other. */
export function ArticleLinks({ evidence, box, isTyped, onChange }: Props) {
  const [isSearching, setSearching] = useState(false);
  const suggested = handoverOf(evidence)?.articles?.filter(({ url }) => url) ?? [];

  function insert({ title, url }: Linked) {
    const field = box.current;
    if (!field) return;
    // In a draft that nobody has touched, the browser leaves the cursor at one end.
    const isPlaced = field.selectionEnd < field.value.length || isTyped;
    const { text, end } = withParagraph(field.value, `${title}: ${url}`, isPlaced ? field.selectionEnd : 0);
    flushSync(() => {
      onChange(text);
      setSearching(false);
    });
    field.focus();
    field.setSelectionRange(end, end);
  }

  return (
    <div role="group" aria-label="Insert a link" className="flex flex-wrap items-center gap-2">
      <span className="text-xs text-muted">Insert a link</span>
      {!isSearching && <LinkButtons articles={suggested} onPick={insert} />}
      <Button variant="quiet" aria-expanded={isSearching} onClick={() => setSearching(!isSearching)}>
        Search the articles
      </Button>
      {isSearching && <Search onPick={insert} />}
    </div>
  );
}
