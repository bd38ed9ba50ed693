import { Button, useComputedColorScheme } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Data, Layout } from "plotly.js";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { apiUrl, fetchJson, type Query, type Run } from "../api/client";
import { FOREVER } from "../api/queries";
import { Section } from "./layout";
import { Loaded } from "./states";

type Plotly = typeof import("plotly.js");
type Drawing = { data: Data[]; layout: Partial<Layout> };

interface Props {
  run: Run;
  name: string;
  view?: Query;
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  height?: number;
  /** Called with the `customdata` of a clicked point, or the row and column of a heatmap's cell. */
  onPick?: (ids: string[]) => void;
}

const FORMATS = ["svg", "png"] as const;

/** A figure that the server drew. This adds the theme, clicks and export. */
export function Figure({ run, name, view, title, about, actions, height = 360, onPick }: Props) {
  const url = apiUrl(`/runs/${run.id}/figures/${name}`, view);
  const figure = useQuery({
    queryKey: ["figure", url],
    queryFn: ({ signal }) => fetchJson<Drawing>(url, signal),
    ...FOREVER,
    placeholderData: keepPreviousData,
    structuralSharing: false,
  });
  const library = useQuery({
    queryKey: ["plotly"],
    queryFn: async () => (await import("plotly.js/dist/plotly-cartesian.min.js")).default,
    ...FOREVER,
    structuralSharing: false,
  });
  const drawing = figure.data;
  const plotly = library.data;
  const both = drawing && plotly && { drawing, plotly };

  const save = (format: (typeof FORMATS)[number]) => {
    if (!both) return;
    const { data, layout } = structuredClone(both.drawing);
    const filename = [
      ...Object.values(view ?? {}).filter((part) => typeof part === "string"),
      name,
    ].join("_");
    const options = {
      format,
      filename,
      width: 1000,
      height: layout.height ?? height,
      scale: format === "png" ? 3 : 1,
    };
    both.plotly.downloadImage({ data, layout: { ...layout, paper_bgcolor: "white" } }, options);
  };
  const downloads = FORMATS.map((format) => (
    <Button
      key={format}
      size="compact-xs"
      variant="default"
      disabled={!both}
      aria-label={`Download ${title} as ${format.toUpperCase()}`}
      onClick={() => save(format)}
    >
      {format.toUpperCase()}
    </Button>
  ));

  return (
    <Section
      title={title}
      about={about}
      actions={
        <>
          {actions}
          {downloads}
        </>
      }
    >
      <Loaded query={{ data: both, error: figure.error ?? library.error }} height={height}>
        {(ready) => (
          <Plot
            {...ready}
            title={title}
            height={ready.drawing.layout.height ?? height}
            onPick={onPick}
          />
        )}
      </Loaded>
    </Section>
  );
}

interface PlotProps extends Pick<Props, "title" | "onPick"> {
  plotly: Plotly;
  drawing: Drawing;
  height: number;
}

function Plot({ plotly, drawing, title, height, onPick }: PlotProps) {
  const { ref, width } = useElementSize<HTMLDivElement>();
  const isDark = useComputedColorScheme(undefined, { getInitialValueInEffect: false }) === "dark";
  const pick = useEffectEvent((ids: unknown) => Array.isArray(ids) && onPick?.(ids));

  const canvas = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!canvas.current || !width) return;
    // Plotly writes into what it is given, and the drawing is cached.
    const { data, layout } = structuredClone(drawing);
    const themed = { ...layout, width, height, font: { color: isDark ? "#c9c9c9" : "#212529" } };
    plotly.react(canvas.current, data, themed, { displayModeBar: false }).then((plot) => {
      plot.removeAllListeners("plotly_click");
      plot.on("plotly_click", ({ points }) =>
        pick(
          points[0]?.customdata ??
            (points[0]?.data.type === "heatmap" && [points[0].y, points[0].x]),
        ),
      );
    });
  }, [plotly, drawing, width, height, isDark]);

  useEffect(() => {
    const element = canvas.current;
    return () => void (element && plotly.purge(element));
  }, [plotly]);

  return (
    <div ref={ref} role="img" aria-label={title} style={{ height, position: "relative" }}>
      <div ref={canvas} style={{ position: "absolute" }} />
    </div>
  );
}
