import { useScrollIntoView } from "@mantine/hooks";

/** For a figure that shows what was picked elsewhere on its page: `reveal` scrolls to its `ref`. */
export function useReveal() {
  const view = useScrollIntoView<HTMLDivElement>({ offset: 70, duration: 200 });
  return { ref: view.targetRef, reveal: () => view.scrollIntoView() };
}
