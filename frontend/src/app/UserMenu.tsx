import { ActionIcon, Menu } from "@mantine/core";
import { IconUserCircle } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { api } from "../api/client";
import { useMe } from "../api/queries";

export function UserMenu() {
  const me = useMe().data;
  const signOut = api.useMutation("delete", "/api/v1/auth/session", {
    onSuccess: () => location.assign("/"),
  });
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" aria-label="Your account">
          <IconUserCircle size={20} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{me?.name}</Menu.Label>
        <Menu.Item component={Link} to="/account">
          Account and API tokens
        </Menu.Item>
        {me?.is_admin && (
          <Menu.Item component={Link} to="/admin">
            Administration
          </Menu.Item>
        )}
        <Menu.Item component={Link} to="/docs">
          REST API
        </Menu.Item>
        <Menu.Item onClick={() => signOut.mutate({})}>Sign out</Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
