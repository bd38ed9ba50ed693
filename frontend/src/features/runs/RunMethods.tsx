import { Anchor, Button, Code, CopyButton, Table, Text } from "@mantine/core";
import { api, apiUrl, type Run } from "../../api/client";
import { ofRun } from "../../api/queries";
import { Section } from "../../components/layout";
import { DownloadLink } from "../../components/links";
import { Loaded } from "../../components/states";

/** What a paper needs to say of a run, ready to paste. */
export function RunMethods({ run }: { run: Run }) {
  return (
    <Loaded query={api.useQuery("get", "/api/v1/runs/{run_id}/methods", ofRun(run.id))}>
      {({ paragraphs, references, bibtex, command, files }) => (
        <>
          <Section
            title="Methods"
            about="Written from this run's settings and results. Add where your data came from."
            actions={
              <>
                <Copy what="text" value={paragraphs.join("\n\n")} />
                <DownloadLink href={apiUrl(`/runs/${run.id}/report`)}>
                  Report with figures
                </DownloadLink>
              </>
            }
          >
            <Paragraphs texts={paragraphs} />
          </Section>
          {references.length > 0 && (
            <Section
              title="References"
              actions={
                <>
                  <Copy what="references" value={references.join("\n")} />
                  <Copy what="BibTeX" value={bibtex} />
                </>
              }
            >
              <Paragraphs texts={references} size="sm" />
            </Section>
          )}
          <Section
            title="Repeat the run"
            about="Run this in a folder that holds the files below. It needs no server."
            actions={<Copy what="command" value={command} />}
          >
            <Code block style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
              {command}
            </Code>
            <Table
              data={{
                head: ["File", "SHA-256"],
                body: files.map(({ slot, path, sha256, is_stored, note }) => [
                  <>
                    {is_stored ? (
                      <Anchor href={archiveOf(run, slot)} inherit>
                        {path}
                      </Anchor>
                    ) : (
                      path
                    )}
                    <Text size="xs" c="dimmed">
                      {note}
                    </Text>
                  </>,
                  <Code key={slot} style={{ overflowWrap: "anywhere" }}>
                    {sha256}
                  </Code>,
                ]),
              }}
            />
          </Section>
        </>
      )}
    </Loaded>
  );
}

/** A slot is an input's name, or `name.2` for its second dataset. */
function archiveOf(run: Run, slot: string) {
  const [name = "", number = 1] = slot.split(".");
  return apiUrl(`/datasets/${[run.inputs[name]].flat()[Number(number) - 1]}/archive`);
}

function Paragraphs({ texts, size }: { texts: string[]; size?: "sm" }) {
  return texts.map((text) => (
    <Text key={text} size={size} maw="100ch">
      {text}
    </Text>
  ));
}

function Copy({ what, value }: { what: string; value: string }) {
  return (
    <CopyButton value={value}>
      {({ copied, copy }) => (
        <Button size="xs" variant="default" onClick={copy}>
          {copied ? "Copied" : `Copy ${what}`}
        </Button>
      )}
    </CopyButton>
  );
}
