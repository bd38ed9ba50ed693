import {
  ActionIcon,
  AppShell,
  Button,
  Container,
  Group,
  Tooltip,
  useComputedColorScheme,
  useMantineColorScheme,
} from "@mantine/core";
import { IconMoon, IconSun } from "@tabler/icons-react";
import { Outlet, useParams } from "@tanstack/react-router";
import { isSignedOut } from "../api/client";
import { useMe } from "../api/queries";
import { Logo } from "../components/Logo";
import { TextLink } from "../components/links";
import { Loaded } from "../components/states";
import { SignInForm } from "../features/auth/SignInPage";
import { GeneBox } from "../features/genes/GeneBox";
import { ProjectNavigation } from "../features/projects/ProjectLayout";
import { UserMenu } from "./UserMenu";

const WIDTH = 1600;

/** The frame around every page. Someone who is signed out gets the form, at the same address. */
export function Shell() {
  const me = useMe();
  const { projectId } = useParams({ strict: false });
  const { toggleColorScheme } = useMantineColorScheme();
  const isDark = useComputedColorScheme() === "dark";
  if (isSignedOut(me.error)) return <SignInForm />;

  return (
    <AppShell header={{ height: { base: projectId ? 96 : 56, sm: 56 } }}>
      <AppShell.Header>
        <Button component="a" href="#main" className="skip-link" pos="absolute" top={10} left={10}>
          Skip to the content
        </Button>
        <Container size={WIDTH} px="lg" h="100%">
          <Group h="100%" className="header-row">
            <TextLink to="/" c="inherit" underline="never">
              <Logo />
            </TextLink>
            {projectId && <ProjectNavigation projectId={projectId} />}
            <Group ml="auto" gap={4} wrap="nowrap">
              <GeneBox />
              <Tooltip label="Light or dark">
                <ActionIcon
                  variant="subtle"
                  color="gray"
                  aria-label="Light or dark"
                  onClick={toggleColorScheme}
                >
                  {isDark ? <IconSun size={18} /> : <IconMoon size={18} />}
                </ActionIcon>
              </Tooltip>
              <UserMenu />
            </Group>
          </Group>
        </Container>
      </AppShell.Header>
      <AppShell.Main id="main" tabIndex={-1}>
        <Container size={WIDTH} px="lg" py="xl">
          <Loaded query={me}>{() => <Outlet />}</Loaded>
        </Container>
      </AppShell.Main>
    </AppShell>
  );
}
