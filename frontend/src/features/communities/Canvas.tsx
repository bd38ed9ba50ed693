import { Button, Group, Text, useComputedColorScheme } from "@mantine/core";
import cytoscape, { type Core } from "cytoscape";
import { type KeyboardEvent, useEffect, useEffectEvent, useRef, useState } from "react";
import { elementsOf, type Network, styleOf } from "./drawing";
import { describe, type Module } from "./rows";

interface Props {
  network: Network;
  height: number;
  byCohort: boolean;
  marks?: { driven: string[]; holding: string[] };
  onModule: (module: Module) => void;
  onCommunity: (community: number) => void;
}

const PADDING = 20;
const [STEP, ZOOM] = [80, 1.4];

function zoom(graph: Core, factor: number) {
  const renderedPosition = { x: graph.width() / 2, y: graph.height() / 2 };
  graph.zoom({ level: graph.zoom() * factor, renderedPosition });
}

const KEYS: Record<string, (graph: Core) => void> = {
  ArrowLeft: (graph) => graph.panBy({ x: STEP, y: 0 }),
  ArrowRight: (graph) => graph.panBy({ x: -STEP, y: 0 }),
  ArrowUp: (graph) => graph.panBy({ x: 0, y: STEP }),
  ArrowDown: (graph) => graph.panBy({ x: 0, y: -STEP }),
  "+": (graph) => zoom(graph, ZOOM),
  "=": (graph) => zoom(graph, ZOOM),
  "-": (graph) => zoom(graph, 1 / ZOOM),
};

export default function Canvas({ network, height, byCohort, marks, onModule, onCommunity }: Props) {
  const container = useRef<HTMLDivElement>(null);
  const [graph, setGraph] = useState<Core>();
  const [hovered, setHovered] = useState("");
  const isDark = useComputedColorScheme(undefined, { getInitialValueInEffect: false }) === "dark";
  const open = useEffectEvent(({ module, cluster }: { module?: Module; cluster: number }) =>
    module ? onModule(module) : onCommunity(cluster),
  );
  const firstStyle = useEffectEvent(() => styleOf(byCohort, isDark));

  useEffect(() => {
    const made = cytoscape({
      container: container.current,
      elements: elementsOf(network, (container.current?.clientWidth ?? 0) - 160, height - 90),
      style: firstStyle(),
      layout: { name: "preset", padding: PADDING },
      minZoom: 0.3,
      maxZoom: 12,
      userZoomingEnabled: false, // until it has the focus, the wheel scrolls the page
      autounselectify: true,
      boxSelectionEnabled: false,
      textureOnViewport: network.modules.length > 300,
    });
    made.on("tapend", () => container.current?.focus({ preventScroll: true }));
    made.on("tap", "node", ({ target }) => open(target.data()));
    made.on("mouseover", "node", ({ target }) => {
      const { label, module } = target.data();
      setHovered(module ? describe(module) : label);
    });
    made.on("mouseout", "node", () => setHovered(""));
    setGraph(made);
    return () => made.destroy();
  }, [network, height]);

  useEffect(() => void graph?.style(styleOf(byCohort, isDark)), [graph, byCohort, isDark]);

  useEffect(() => {
    graph?.batch(() => {
      graph.elements().removeClass("driven holding").toggleClass("faded", Boolean(marks));
      for (const [role, ids] of Object.entries(marks ?? {})) {
        for (const id of ids) graph.getElementById(id).removeClass("faded").addClass(role);
      }
    });
  }, [graph, marks]);

  const press = (event: KeyboardEvent) => {
    const act = KEYS[event.key];
    if (!act || !graph || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(graph);
  };
  const save = () => {
    const href = graph?.png({ full: true, maxWidth: 3000, bg: isDark ? "#2e2e2e" : "white" });
    Object.assign(document.createElement("a"), { href, download: "network.png" }).click();
  };
  return (
    <>
      <div
        ref={container}
        role="application"
        aria-label="The network of modules. Arrow keys move it, and plus and minus zoom."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys
        tabIndex={0}
        onKeyDown={press}
        onFocus={() => graph?.userZoomingEnabled(true)}
        onBlur={() => graph?.userZoomingEnabled(false)}
        style={{ height, cursor: hovered ? "pointer" : "grab" }}
      />
      <Group gap="xs" wrap="nowrap">
        <Text size="sm" flex={1} truncate>
          {hovered}
        </Text>
        {Object.entries({
          "Zoom in": () => graph && zoom(graph, ZOOM),
          "Zoom out": () => graph && zoom(graph, 1 / ZOOM),
          Fit: () => graph?.fit(undefined, PADDING),
          PNG: save,
        }).map(([name, act]) => (
          <Button key={name} size="compact-xs" variant="default" onClick={act}>
            {name}
          </Button>
        ))}
      </Group>
    </>
  );
}
