/** Props for the small buttons that Mantine hides from the keyboard and from screen readers. */
export const reachable = (label: string) => ({
  "aria-label": label,
  "aria-hidden": false,
  tabIndex: 0,
});
