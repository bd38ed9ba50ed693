import { downloadZip } from "client-zip";

/** A dropped file knows its path inside the dropped folder. */
type FileWithPath = File & { path?: string };

/** The names that pipelines give one sample's file, and the sheets that go with them. */
const PART_OF_A_WHOLE =
  /(\.sf|\.results|_results|star_gene_counts\.tsv|htseq\.counts|level3betas\.txt|^gdc_sample_sheet.*|\.mtx|(barcodes|features)\.tsv)(\.gz)?$/;
const PART_OF_A_STUDY = /^(data|meta)_.*\.(txt|seg)$/;

const pathOf = (file: FileWithPath) => (file.path ?? file.name).replace(/^\.?\//, "");

/** A cohort's folder has its DNA in one MAF or SEG file, beside whole tables. */
function isCohort(files: FileWithPath[]) {
  const having = (pattern: RegExp) => files.filter(({ name }) => pattern.test(name)).length;
  return (
    Math.max(having(/\.maf(\.gz)?$/), having(/\.seg(\.gz)?$/)) === 1 &&
    having(/\.[ct]sv(\.gz)?$/) > 0 &&
    having(PART_OF_A_WHOLE) + having(PART_OF_A_STUDY) === 0
  );
}

/**
 * A dropped folder, or files that are one dataset between them, become one zip. A cohort's files
 * stay apart and take their folder's name, as other cohorts' files are often called the same.
 */
export function bundle(dropped: FileWithPath[]): Promise<File[]> {
  const folders = Map.groupBy(dropped, (file) => pathOf(file).split("/").slice(0, -1).join("/"));
  const files = [...folders].flatMap(([path, members]) => {
    const folder = path.split("/").at(-1);
    if (!folder || !isCohort(members)) return members;
    return members.map(
      (file) =>
        new File([file], file.name.startsWith(folder) ? file.name : `${folder}_${file.name}`),
    );
  });
  const groups = Map.groupBy(files, (file) => {
    const [folder, inside] = pathOf(file).split("/");
    return inside ? `${folder}.zip` : PART_OF_A_WHOLE.test(file.name) ? "samples.zip" : file;
  });
  const zip = async (name: string, members: FileWithPath[]) => {
    const entries = members.map((file) => ({ name: pathOf(file), input: file }));
    return new File([await downloadZip(entries).blob()], name);
  };
  return Promise.all(
    [...groups].flatMap<File | Promise<File>>(([name, members]) =>
      typeof name === "string" && members.length > 1 ? zip(name, members) : members,
    ),
  );
}
