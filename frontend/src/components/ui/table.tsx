import type { ReactNode } from "react";

interface Props {
  label: string;
  columns: string[];
  children: ReactNode;
}

/** A table that scrolls sideways where it does not fit, by keyboard too. */
export function Table({ label, columns, children }: Props) {
  return (
    <div role="group" aria-label={label} tabIndex={0} className="overflow-x-auto -outline-offset-2">
      <table className="data-table">
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={index} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

export function TextTable({ rows, ...table }: Omit<Props, "children"> & { rows: ReactNode[][] }) {
  return (
    <Table {...table}>
      {rows.map((row, index) => (
        <tr key={index}>
          {row.map((cell, column) => (
            <td key={column}>{cell}</td>
          ))}
        </tr>
      ))}
    </Table>
  );
}
