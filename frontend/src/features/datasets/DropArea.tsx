import { Card, CloseButton, Group, Progress, Stack, Text } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import { IconUpload } from "@tabler/icons-react";
import type { Dataset } from "../../api/client";
import { useReadingForm } from "../../api/queries";
import { ProblemAlert } from "../../components/states";
import { percent } from "../../lib/format";
import { useProjectId } from "../../lib/url";
import { bundle } from "./bundles";
import { startUpload, useUploads } from "./uploads";

interface Props {
  title: string;
  /** For screen readers, where several areas have one title. */
  label?: string;
  about?: string;
  /** Given a kind, the area is small and reads files as that. */
  kind?: Dataset["kind"];
  onDone?: (dataset: Dataset) => void;
}

export function DropArea({ title, label = title, about, kind, onDone }: Props) {
  const projectId = useProjectId();
  const maxBytes = useReadingForm().data?.max_upload_bytes;
  const send = async (files: File[]) => {
    for (const file of await bundle(files))
      startUpload(file, { projectId, kind, maxBytes, onDone });
  };
  return (
    <Dropzone
      onDrop={send}
      useFsAccessApi={false}
      py={kind ? 7 : "xl"}
      inputProps={{ "aria-label": label }}
    >
      <Group justify="center" wrap="nowrap" gap={kind ? "xs" : "md"}>
        <IconUpload size={kind ? 16 : 32} stroke={1.5} />
        <div>
          <Text size={kind ? "sm" : "md"} fw={kind ? 400 : 600}>
            {title}
          </Text>
          <Text size="sm" c="dimmed">
            {about}
          </Text>
        </div>
      </Group>
    </Dropzone>
  );
}

export function UploadsInProgress() {
  return useUploads(useProjectId()).map(({ key, name, share, problem, dismiss }) => (
    <Card key={key} padding="md">
      <Stack gap="xs">
        <Group wrap="nowrap">
          <Text fw={600} size="sm" truncate flex={1}>
            {name}
          </Text>
          {!problem && (
            <Text size="sm" c="dimmed">
              Uploading, {percent(share)}
            </Text>
          )}
          <CloseButton aria-label={`Stop uploading ${name}`} onClick={dismiss} />
        </Group>
        {problem ? (
          <ProblemAlert problem={problem} />
        ) : (
          <Progress value={100 * share} aria-label={`Uploading ${name}`} />
        )}
      </Stack>
    </Card>
  ));
}
