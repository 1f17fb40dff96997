import type { ComponentProps } from "react";
import { Link } from "react-router";

/** Opens the tickets that a figure counts. */
export const FigureLink = ({
  figure,
  ...rest
}: { figure: string } & Omit<ComponentProps<typeof Link>, "to">) => (
  <Link to={{ search: `?${new URLSearchParams({ figure })}` }} {...rest} />
);
