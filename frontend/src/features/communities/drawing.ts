import type { ElementDefinition, StylesheetJson } from "cytoscape";
import { GREY, lookOf } from "./looks";
import { type Cluster, type Edge, endsOf, idOf, type Module } from "./rows";

export interface Network {
  cohorts: string[];
  modules: Module[];
  edges: Edge[];
  communities: Cluster[];
}

const shortened = (name: string) => (name.length > 40 ? `${name.slice(0, 36).trimEnd()}…` : name);

/** Maps `values` onto 0 to `length`. */
function scaleOf(values: number[], length: number) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return (value: number) => (length * (value - low)) / (high - low || 1);
}

/** The server has placed the modules; they are stretched to fill `width` × `height` pixels. */
export function elementsOf(network: Network, width: number, height: number): ElementDefinition[] {
  const { cohorts, modules, edges, communities } = network;
  const across = scaleOf(
    modules.map(({ x }) => x ?? 0),
    Math.min(width, 2.5 * height),
  );
  const up = scaleOf(
    modules.map(({ y }) => y ?? 0),
    height,
  );
  const placeOf = ({ x, y }: Module) => ({ x: across(x ?? 0), y: -up(y ?? 0) });
  const room = Math.min(Math.sqrt((2 * height * height) / modules.length) / 65, 1.5);
  const nodes = modules.map((module) => ({
    classes: "module",
    position: placeOf(module),
    data: {
      id: idOf(module),
      module,
      label: `${module.cohort} ${module.module}`,
      size: room * (8 + Math.min(Math.sqrt(module.n_genes), 20) / 1.5),
      fontSize: Math.min(8.5 * room, 12),
      cohort: lookOf(cohorts.indexOf(module.cohort)),
      community: module.community ? lookOf(module.community - 1) : { ...lookOf(0), colour: GREY },
    },
  }));
  const shown = new Set(nodes.map(({ data }) => data.id));
  const lines = edges.flatMap((edge) => {
    const [source = "", target = ""] = endsOf(edge).map(idOf);
    const width = Math.min(room, 1) * Math.min(0.5 + Math.sqrt(edge.weight) / 3, 4);
    return shown.has(source) && shown.has(target) ? [{ data: { source, target, width } }] : [];
  });
  const fontSize = Math.min(13, 6 + 9 * room);
  const titles = communities.map(({ cluster, name }) => {
    const places = modules.filter(({ community }) => community === cluster).map(placeOf);
    const x = places.reduce((sum, place) => sum + place.x, 0) / places.length;
    return {
      classes: "title",
      position: { x, y: Math.min(...places.map(({ y }) => y)) - 10 * room },
      data: {
        cluster,
        label: `${cluster}. ${shortened(name ?? "")}`,
        fontSize,
        room: 12 * fontSize,
      },
    };
  });
  return [...nodes, ...lines, ...titles];
}

export function styleOf(byCohort: boolean, isDark: boolean): StylesheetJson {
  const [ink, paper] = isDark ? ["#e9ecef", "#2e2e2e"] : ["#212529", "#ffffff"];
  const [line, faint] = isDark ? ["#5c636a", "#3b3b3b"] : ["#c5cbd2", "#eef0f2"];
  const look = byCohort ? "cohort" : "community";
  return [
    {
      selector: "node",
      style: {
        label: "data(label)",
        "font-size": "data(fontSize)",
        color: ink,
        "overlay-opacity": 0,
      },
    },
    {
      selector: ".module",
      style: {
        width: "data(size)",
        height: "data(size)",
        "background-color": `data(${look}.colour)`,
        shape: (node) => node.data(look).shape,
        "text-valign": "bottom",
        "text-margin-y": 2,
        "min-zoomed-font-size": 10,
      },
    },
    {
      selector: ".title",
      style: {
        width: 1,
        height: 1,
        "background-opacity": 0,
        "font-weight": "bold",
        "text-wrap": "wrap",
        "text-max-width": "data(room)",
        "text-outline-color": paper,
        "text-outline-width": 3,
        "text-events": "yes",
      },
    },
    // Straight, opaque lines that take no events are by far the quickest to draw.
    {
      selector: "edge",
      style: { "curve-style": "haystack", width: "data(width)", "line-color": line, events: "no" },
    },
    { selector: ".module.faded", style: { "background-opacity": 0.2 } },
    { selector: "edge.faded", style: { "line-color": faint } },
    {
      selector: ".holding, .driven",
      style: {
        shape: "ellipse",
        width: 18,
        height: 18,
        "border-width": 2,
        "border-color": ink,
        "font-size": 12,
        "min-zoomed-font-size": 0,
        "z-index": 1,
      },
    },
    { selector: ".driven", style: { shape: "star", width: 28, height: 28 } },
  ];
}
