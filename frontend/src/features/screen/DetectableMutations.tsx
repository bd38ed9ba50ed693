import { Text } from "@mantine/core";
import type { Run } from "../../api/client";
import { tablePath, useRows } from "../../api/queries";
import { TextLink } from "../../components/links";
import { count } from "../../lib/format";
import { depthLink, hasCounts } from "../robustness/form";
import { eventLink, type ScreenEvent } from "./events";

/** The few mutations that can be called, which thousands of copy-number events would bury. */
export function DetectableMutations({ run }: { run: Run }) {
  const found = useRows<ScreenEvent>(tablePath(run, "events"), {
    where: ["alteration:mutation", "detectable:true"],
    sort: "-auroc",
    limit: 12,
  }).data;
  if (!found?.total) return null;
  const genes = found.rows.map(({ gene }) => gene);
  return (
    <Text>
      Expression reveals mutations of{" "}
      {genes.map((gene, at) => (
        <span key={gene}>
          {at > 0 && ", "}
          <TextLink {...eventLink(run, gene, "mutation")}>{gene}</TextLink>
        </span>
      ))}
      {found.total > genes.length && ` and ${count(found.total - genes.length)} more`}.{" "}
      {hasCounts(run) && (
        <TextLink {...depthLink(run, genes)}>How few reads do they need?</TextLink>
      )}
    </Text>
  );
}
