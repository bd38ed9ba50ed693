import { Badge, ColorSwatch, Group, Switch, Text, Tooltip } from "@mantine/core";
import { label } from "../lib/format";
import { useUrlState } from "../lib/url";
import { useFilter } from "./filters";

/** The same colours as in the figures. */
const COLOURS = {
  mutation: "#009E73",
  amplification: "#D55E00",
  deletion: "#0072B2",
  custom: "#8877FF",
};

export type EventType = keyof typeof COLOURS;
export type Alteration = Exclude<EventType, "custom">;
export const EVENT_TYPES = Object.keys(COLOURS) as EventType[];
export const ALTERATIONS = EVENT_TYPES.filter((kind) => kind !== "custom");

export const heading = (kind: EventType) =>
  kind === "custom" ? "Custom events" : `${label(kind)}s`;

export const isCopyNumber = (kind: EventType) => kind === "amplification" || kind === "deletion";

export interface GeneEvent {
  gene: string;
  alteration: EventType;
  likely_passenger?: boolean;
}

export const eventName = ({ gene, alteration }: GeneEvent) =>
  alteration === "custom" ? gene : `${gene} ${alteration}`;

const PASSENGERS =
  "Long genes such as TTN and the mucins collect mutations that drive nothing. Their models mostly detect mutation burden.";

export function AlterationLabel({ alteration, likely_passenger }: Omit<GeneEvent, "gene">) {
  return (
    <Group gap={6} wrap="nowrap">
      <ColorSwatch color={COLOURS[alteration]} size={9} withShadow={false} />
      {label(alteration)}
      {likely_passenger && (
        <Tooltip label={PASSENGERS}>
          <Badge size="sm" color="gray">
            likely passenger
          </Badge>
        </Tooltip>
      )}
    </Group>
  );
}

export function Verdict({ verdict }: { verdict: string }) {
  const colour = { detectable: "teal", "not detectable": "gray" }[verdict] ?? "orange";
  return <Badge color={colour}>{verdict.charAt(0).toUpperCase() + verdict.slice(1)}</Badge>;
}

export function GeneList({ genes }: { genes: string }) {
  const names = genes.replaceAll(",", ", ");
  return (
    <Text inherit c="dimmed" truncate maw={300} title={names}>
      {names}
    </Text>
  );
}

/** Filters on alteration type and passengers that live in the address, and their controls. */
export function useEventFilters(tableId: string, kinds: EventType[] = ALTERATIONS) {
  const [{ passengers }, setUrl] = useUrlState();
  const [type, typeControl] = useFilter({
    name: "type",
    label: "Alteration type",
    table: tableId,
    choices: kinds.map((value) => ({ value, label: heading(value) })),
  });
  const firstPage = { [`${tableId}.page`]: undefined };
  const hide_passengers = passengers === "hide";
  return {
    hide_passengers,
    byType: type ? [`alteration:${type}`] : [],
    byPassenger: hide_passengers ? ["likely_passenger:false"] : [],
    typeControl,
    passengerControl: (
      <Tooltip label={PASSENGERS} refProp="rootRef">
        <Switch
          size="xs"
          label="Hide likely passengers"
          checked={hide_passengers}
          onChange={() =>
            setUrl({ passengers: hide_passengers ? undefined : "hide", ...firstPage })
          }
        />
      </Tooltip>
    ),
  };
}
