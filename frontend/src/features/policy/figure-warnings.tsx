import { Link } from "react-router";

import { Notice } from "@/components/ui/notice";
import type { Schemas } from "@/lib/api/types";

import { linkToRead } from "./links";

interface Props {
  warnings: Schemas["FigureWarning"][];
  /** The articles that the change itself writes. They cannot be opened as they would be. */
  written?: (source: string) => boolean;
}

/** Where an article and the policy would give different figures. */
export function FigureWarnings({ warnings, written }: Props) {
  if (warnings.length === 0) return null;
  return (
    <Notice tone="warn" role="status">
      <ul aria-label="Figures that disagree" className="space-y-2">
        {warnings.map(({ source, title, sentence, stated, key, expected }, index) => (
          <li key={index}>
            {written?.(source) ? (
              <bdi className="font-medium">{title}</bdi>
            ) : (
              <Link className="font-medium underline underline-offset-2" to={linkToRead(source)}>
                {title}
              </Link>
            )}{" "}
            says {stated}, but the policy has {expected} (<code className="text-xs">{key}</code>).
            <q dir="auto" className="block text-xs">
              {sentence}
            </q>
          </li>
        ))}
      </ul>
    </Notice>
  );
}
