import { ButtonLink } from "./links";

/** From one run's page about a gene to what every run says of it. */
export function GeneButton({ name }: { name: string }) {
  return (
    <ButtonLink to="/genes/$name" params={{ name }} variant="default">
      All about {name}
    </ButtonLink>
  );
}
