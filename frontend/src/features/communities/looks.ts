export const GREY = "#98A1AB";

/** Okabe and Ito's, which stay distinct under colour blindness. */
const COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442"];
/** Cytoscape's names, and signs for the legend. */
const SHAPES = Object.entries({
  ellipse: "●",
  rectangle: "■",
  triangle: "▲",
  diamond: "◆",
  vee: "▼",
});

/** The two lists turn at different rates, so 35 groups differ in colour or in shape. */
export function lookOf(position: number) {
  const [shape, sign] = SHAPES[position % SHAPES.length] ?? [];
  return { colour: COLOURS[position % COLOURS.length], shape, sign };
}
