import {
  Badge,
  Card,
  type CSSVariablesResolver,
  createTheme,
  darken,
  Modal,
  Tooltip,
} from "@mantine/core";

export const theme = createTheme({
  primaryColor: "indigo",
  primaryShade: 8,
  defaultRadius: "md",
  respectReducedMotion: true,
  headings: {
    fontWeight: "650",
    sizes: { h1: { fontSize: "1.6rem" }, h2: { fontSize: "1.05rem" } },
  },
  components: {
    Card: Card.extend({ defaultProps: { withBorder: true, padding: "lg" } }),
    Badge: Badge.extend({ defaultProps: { variant: "light", tt: "none", fw: 600 } }),
    CloseButton: { defaultProps: { "aria-label": "Clear" } },
    InputWrapper: {
      defaultProps: { inputWrapperOrder: ["label", "input", "description", "error"] },
    },
    Modal: Modal.extend({ defaultProps: { closeButtonProps: { "aria-label": "Close" } } }),
    Tooltip: Tooltip.extend({
      defaultProps: {
        multiline: true,
        maw: 300,
        openDelay: 300,
        events: { hover: true, focus: true, touch: true },
      },
    }),
  },
});

/** Mantine's dimmed and coloured text falls short of a contrast of 4.5 to 1, which this reaches. */
export const colours: CSSVariablesResolver = ({ colors }) => ({
  variables: {},
  light: {
    "--page-background": colors.gray[0],
    "--mantine-color-dimmed": "#5c636a",
    "--mantine-color-placeholder": "#6c737a",
    ...Object.fromEntries(
      Object.entries(colors).flatMap(([name, shades]) =>
        ["text", "light-color"].map((use) => [
          `--mantine-color-${name}-${use}`,
          darken(shades[9], 0.3),
        ]),
      ),
    ),
  },
  dark: {
    "--page-background": colors.dark[8],
    "--mantine-color-text": colors.gray[2],
    "--mantine-color-dimmed": colors.dark[1],
    "--mantine-color-placeholder": "#9a9a9a",
    "--mantine-color-anchor": colors.indigo[3],
  },
});
