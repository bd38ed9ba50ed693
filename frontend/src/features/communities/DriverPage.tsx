import type { Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { DataTable } from "../../components/DataTable";
import { Found } from "../../components/Found";
import { GeneButton } from "../../components/GeneButton";
import { Page, Section } from "../../components/layout";
import { RunLink } from "../../components/links";
import { plural } from "../../lib/format";
import { directionColumn, weightColumn } from "../amaretto/columns";
import { Explorer } from "./Explorer";
import { communityColumn, moduleColumn, type Program } from "./rows";

export function DriverPage({ run, item }: { run: Run; item: string }) {
  const query = { gene: item };
  return (
    <Found<Program> run={run} table="programs" query={query} what={`driver ${item}`}>
      {({ driver }, rows) => (
        <Page
          title={driver}
          back={<RunLink run={run} />}
          actions={<GeneButton name={driver} />}
          about={`Drives ${plural(rows.length, "module")} in ${plural(new Set(rows.map(({ cohort }) => cohort)).size, "cohort")}. A driver is an association, not yet a cause.`}
        >
          <Section title="Modules">
            <DataTable<Program>
              id="programs"
              path={tablePath(run, "programs")}
              query={query}
              columns={[moduleColumn(run), communityColumn(run), weightColumn, directionColumn]}
              pageSize={10}
            />
          </Section>
          <Explorer run={run} gene={driver} />
        </Page>
      )}
    </Found>
  );
}
