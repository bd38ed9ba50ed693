import type { Design } from "../runs/designs";
import { AllCohorts } from "./Cohorts";

export default { Library: AllCohorts } satisfies Design;
