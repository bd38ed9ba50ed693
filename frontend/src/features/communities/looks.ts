export const GREY = "#98A1AB";

/** The figures' palette, without the yellow that is too faint for small shapes. */
const COLOURS = ["#0072B2", "#E69F00", "#009E73", "#BB5588", "#56B4E9", "#D55E00", "#8877FF"];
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
