import { Table, Text } from "@mantine/core";
import type { ReactNode } from "react";

/** A short table that is all at hand. */
export function Rows({
  empty,
  ...data
}: {
  head: ReactNode[];
  body: ReactNode[][];
  empty?: string;
}) {
  return data.body.length ? (
    <Table.ScrollContainer minWidth={600} type="native">
      <Table tabularNums data={data} />
    </Table.ScrollContainer>
  ) : (
    <Text size="sm" c="dimmed">
      {empty}
    </Text>
  );
}
