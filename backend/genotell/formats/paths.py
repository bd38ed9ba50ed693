"""What a path that a user gives stands for, and what a file's name says."""

import json
import re
from contextlib import suppress
from pathlib import Path

from genotell.data.kinds import Kind, kinds_serving
from genotell.errors import InputError
from genotell.formats.source import MANIFEST, Source

_SAYS_NO_COHORT = re.compile(
    r"(?i)(data_\w+|(log2?_)?(raw_)?(counts?|[ft]pk?m|cpm|rsem|zscores|expr\w*|matrix)"
    r"|mutations|segments|clinical|modules|network)\b"
)
_ENDINGS = re.compile(
    r"(?i)(\.(gz|txt|tsv|csv|tab|xlsx|parquet|sf|quant|genes|h5ad|h5|maf|seg|gmt|gct|rnk|zip|tar|tgz"
    r"|sesame|level3betas|methylation_array|results|normalized_results|rsem|htseq"
    r"|counts|fpkm|rna_seq|augmented_star_gene_counts))+$"
)


def source_for(path: Path, kind: Kind | None, *, one_of_several: bool = False) -> Source:
    """A file, a folder of files, a saved dataset, or the one of `kind` that a run's folder holds.

    Among several, a name such as ``counts.tsv`` or ``model`` takes on that of its folder.
    """
    whole = path.absolute()
    name = whole.name
    if kind and (path / "run.json").is_file():
        path = _output_of(path, kind)
    elif one_of_several and (whole.parent / "run.json").is_file() and path.is_dir():
        name = whole.parent.name
    elif one_of_several and _SAYS_NO_COHORT.match(name):
        name = f"{whole.parent.name} {name}"
    return Source.from_path(path, name)


def sample_named_after(file_name: str) -> str:
    """The name of the one sample in a file: the file's, or its folder's if tools fix the file's.

    >>> [sample_named_after(name) for name in ("P1.2.genes.results.gz", "all.zip/P3/quant.sf")]
    ['P1.2', 'P3']
    """
    *folders, name = file_name.split("/")
    stem = _ENDINGS.sub("", name) or name
    return folders[-1] if stem in ("quant", "abundance") and len(folders) > 1 else stem


def _output_of(run: Path, kind: Kind) -> Path:
    for manifest in sorted(run.glob(f"*/{MANIFEST}")):
        with suppress(ValueError, LookupError, TypeError):
            if json.loads(manifest.read_bytes())["kind"] in kinds_serving(kind):
                return manifest.parent
    raise InputError(f"The run in {run} made no {kind.replace('_', ' ')}.", code="wrong_kind")
