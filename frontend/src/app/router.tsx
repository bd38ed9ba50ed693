import {
  createRootRoute,
  createRoute,
  createRouter,
  lazyRouteComponent,
} from "@tanstack/react-router";
import { TextLink } from "../components/links";
import { Empty, ProblemAlert } from "../components/states";
import { AdminPage } from "../features/admin/AdminPage";
import { AccountPage } from "../features/auth/AccountPage";
import { SignInPage } from "../features/auth/SignInPage";
import { WelcomePage } from "../features/auth/WelcomePage";
import { DataPage } from "../features/datasets/DataPage";
import { DatasetPage } from "../features/datasets/DatasetPage";
import { GenePage } from "../features/genes/GenePage";
import { LibraryPage } from "../features/projects/LibraryPage";
import { ProjectLayout } from "../features/projects/ProjectLayout";
import { ProjectsPage } from "../features/projects/ProjectsPage";
import { SharingPage } from "../features/projects/SharingPage";
import { AnalysesPage } from "../features/runs/AnalysesPage";
import { DetailPage } from "../features/runs/DetailPage";
import { NewRunPage } from "../features/runs/NewRunPage";
import { RunPage } from "../features/runs/RunPage";
import { RunsPage } from "../features/runs/RunsPage";
import { EventPage } from "../features/screen/EventPage";
import type { UrlState } from "../lib/url";
import { Shell } from "./Shell";

const root = createRootRoute({ validateSearch: (search) => search as UrlState });
const app = createRoute({ getParentRoute: () => root, id: "app", component: Shell });
const project = createRoute({
  getParentRoute: () => app,
  path: "projects/$projectId",
  component: ProjectLayout,
});
const getParentRoute = () => project;

const routeTree = root.addChildren([
  createRoute({ getParentRoute: () => root, path: "sign-in", component: SignInPage }),
  createRoute({ getParentRoute: () => root, path: "welcome", component: WelcomePage }),
  createRoute({
    getParentRoute: () => root,
    path: "docs",
    component: lazyRouteComponent(() => import("../features/docs/ApiDocsPage"), "ApiDocsPage"),
  }),
  app.addChildren([
    createRoute({ getParentRoute: () => app, path: "account", component: AccountPage }),
    createRoute({ getParentRoute: () => app, path: "admin", component: AdminPage }),
    createRoute({ getParentRoute: () => app, path: "/", component: ProjectsPage }),
    createRoute({ getParentRoute: () => app, path: "genes/$name", component: GenePage }),
    project.addChildren([
      createRoute({ getParentRoute, path: "/", component: DataPage }),
      createRoute({ getParentRoute, path: "datasets/$datasetId", component: DatasetPage }),
      createRoute({ getParentRoute, path: "new/$kind", component: NewRunPage }),
      createRoute({ getParentRoute, path: "runs", component: RunsPage }),
      createRoute({ getParentRoute, path: "runs/$runId", component: RunPage }),
      createRoute({
        getParentRoute,
        path: "runs/$runId/events/$alteration/$gene",
        component: EventPage,
      }),
      createRoute({ getParentRoute, path: "runs/$runId/$section/$item", component: DetailPage }),
      createRoute({ getParentRoute, path: "new", component: AnalysesPage }),
      createRoute({ getParentRoute, path: "library", component: LibraryPage }),
      createRoute({ getParentRoute, path: "sharing", component: SharingPage }),
    ]),
  ]),
]);

export const router = createRouter({
  routeTree,
  scrollRestoration: true,
  // Values stay text: the default would turn a sample called 007 into a number.
  parseSearch: (text) => Object.fromEntries(new URLSearchParams(text)),
  stringifySearch: (state) => {
    const text = String(new URLSearchParams(Object.entries(state).filter(([, value]) => value)));
    return text && `?${text}`;
  },
  defaultRemountDeps: ({ params }) => params,
  defaultNotFoundComponent: () => (
    <Empty title="There is no such page">
      <TextLink to="/">See your projects</TextLink>
    </Empty>
  ),
  defaultErrorComponent: ({ error }) => (
    <ProblemAlert problem={{ code: "page", message: "This page failed.", hint: String(error) }} />
  ),
});

// The link that was followed is gone, so the keyboard starts again at the top of the new page.
router.subscribe("onRendered", ({ fromLocation, pathChanged }) => {
  if (fromLocation && pathChanged) document.getElementById("main")?.focus({ preventScroll: true });
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
