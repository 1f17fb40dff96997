import { type Block, parseMarkdown } from "@/lib/markdown";

import { TextTable } from "./table";

function inline(text: string) {
  return text.split(/(\*\*[^*]+\*\*|`[^`]+`)/).map((part, index) => {
    if (index % 2 === 0) return part;
    return part.startsWith("`") ? (
      <code key={index} className="rounded bg-subtle px-1 text-xs">
        {part.slice(1, -1)}
      </code>
    ) : (
      <strong key={index} className="font-semibold">
        {part.slice(2, -2)}
      </strong>
    );
  });
}

function BlockView({ block }: { block: Block }) {
  switch (block.kind) {
    case "heading":
      return <h3 className="pt-2 font-semibold">{block.text}</h3>;
    case "paragraph":
      return <p>{inline(block.text)}</p>;
    case "list": {
      const items = block.items.map((item, index) => <li key={index}>{inline(item)}</li>);
      return block.ordered ? (
        <ol className="list-decimal pl-5">{items}</ol>
      ) : (
        <ul className="list-disc pl-5">{items}</ul>
      );
    }
    case "table": {
      const [columns = [], ...rows] = block.rows;
      return <TextTable label="Table" columns={columns} rows={rows.map((row) => row.map(inline))} />;
    }
  }
}

export function Markdown({ source }: { source: string }) {
  return (
    <div className="space-y-2 leading-normal">
      {parseMarkdown(source).map((block, index) => (
        <BlockView key={index} block={block} />
      ))}
    </div>
  );
}
