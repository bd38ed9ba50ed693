import type { ReactNode } from "react";
import type { Query, Run } from "../api/client";
import { tablePath, useRows } from "../api/queries";
import { RunLink } from "./links";
import { Empty, Loaded } from "./states";

interface Props<Row> {
  run: Run;
  table: string;
  query: Query;
  what: string;
  children: (first: Row, rows: Row[]) => ReactNode;
}

/** A page about some rows of a table, or word that there are none. */
export function Found<Row>({ run, table, query, what, children }: Props<Row>) {
  return (
    <Loaded query={useRows<Row>(tablePath(run, table), query)}>
      {({ rows }) =>
        rows[0] ? (
          children(rows[0], rows)
        ) : (
          <Empty title={`This run has no ${what}`}>
            <RunLink run={run} />
          </Empty>
        )
      }
    </Loaded>
  );
}
