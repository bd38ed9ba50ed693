"""The Python interface: a function for each analysis, and results as pandas data frames."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from inspect import Parameter, Signature
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import polars as pl
from pydantic.fields import FieldInfo

from genotell.analyses.export import export
from genotell.analyses.local import run_locally, source_of
from genotell.analyses.paper.methods import methods_of
from genotell.analyses.publishing import publishing
from genotell.analyses.record import Methods
from genotell.analyses.registry import REGISTRY
from genotell.analyses.result import Result
from genotell.data.datasets import Dataset, gene_report
from genotell.data.kinds import Kind, ReadOptions
from genotell.errors import InputError, validated
from genotell.formats import inspection
from genotell.threads import default_threads

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure


class Results:
    """A finished run. Each table is an attribute (a pandas DataFrame), and so is each output."""

    def __init__(self, result: Result) -> None:
        self._result = result
        self.summary = result.record.summary
        self.notices = result.record.notices

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in dir(self):
            raise AttributeError(f"This result has no {name!r}.")
        if name in self._result.outputs:
            return self._result.outputs[name]
        self.__dict__[name] = _to_pandas(self._result.tables[name].collect())
        return self.__dict__[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._result.tables, *self._result.outputs]

    def __repr__(self) -> str:
        parts = ", ".join([*self._result.tables, *self._result.outputs])
        return "\n".join([f"<{self._result.analysis.title}: {parts}>", *self.notices])

    def methods(self) -> Methods:
        """Prose for a paper, with its references and the repeating command. Print it."""
        return methods_of(self._result)

    def figure(self, name: str, /, **view: Any) -> "Figure":
        """A Plotly figure, such as ``figure("roc", gene="TP53", alteration="mutation")``."""
        return self._result.figure(name, **view)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the same files as ``genotell run``."""
        with publishing(self._result.analysis, Path(folder)) as scratch:
            export(self._result, scratch)


def _to_pandas(table: pl.DataFrame) -> "pd.DataFrame":
    return table.with_columns(pl.selectors.enum().cast(pl.String)).to_pandas()


class Inspection:
    """How a file was understood. Each fact, such as `kind` or `n_samples`, is an attribute."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        """It can be given to any analysis in place of the file."""
        self.__dict__.update(inspection.describe(dataset))

    def __repr__(self) -> str:
        return "\n".join(f"{k}: {v}" for k, v in inspection.describe(self.dataset).items())

    @property
    def table(self) -> "pd.DataFrame":
        """The contents. A matrix has genes in rows."""
        return _to_pandas(self.dataset.table())

    @property
    def genes(self) -> "pd.DataFrame":
        """What each gene id was taken to be."""
        return _to_pandas(gene_report(self.dataset))


def inspect(data: Any, kind: Kind | None = None, **options: Any) -> Inspection:
    """Read a path, a data frame or a run's output, with the options of ``genotell inspect``."""
    if isinstance(data, Dataset):
        return Inspection(data)
    if kind not in (None, *get_args(Kind)):
        raise InputError(f"kind must be one of {', '.join(get_args(Kind))}.", code="bad_parameter")
    source, reading = source_of(data, kind, validated(ReadOptions, options), name="data")
    return Inspection(inspection.read_to_inspect(source, kind, reading))


def fetch_tcga(cohort: str, folder: str | PathLike[str]) -> list[Path]:
    """Fetch a TCGA cohort, such as LUAD, from cBioPortal into `folder`, and return its files."""
    return inspection.fetch_tcga(cohort, Path(folder).expanduser(), lambda *_: None)


def _default(field: FieldInfo) -> Any:
    return Parameter.empty if field.is_required() else field.default


@cache
def function_for(kind: str) -> Callable[..., Results]:
    """The function that runs an analysis, with its signature and documentation."""
    analysis = REGISTRY[kind]
    fields = analysis.read_options | analysis.parameters.model_fields
    empty = Parameter.empty
    signature = Signature(
        [
            Parameter(
                spec.name, Parameter.POSITIONAL_OR_KEYWORD, default=empty if spec.required else None
            )
            for spec in analysis.inputs
        ]
        + [
            Parameter(name, Parameter.KEYWORD_ONLY, default=_default(f))
            for name, f in fields.items()
        ]
        + [Parameter("threads", Parameter.KEYWORD_ONLY, default=None)],
        return_annotation=Results,
    )

    def run(*args: Any, **kwargs: Any) -> Results:
        import_module("scipy.linalg")  # its own BLAS is held to one thread only if it is loaded
        arguments = dict(signature.bind(*args, **kwargs).arguments)
        if (threads := arguments.pop("threads", None) or default_threads()) < 1:
            raise InputError("threads must be at least 1.", code="bad_parameter")
        return Results(run_locally(analysis, arguments, threads=threads, progress=lambda *_: None))

    described = {
        spec.name: f"{spec.description} A path or a value{', or a list' if spec.repeated else ''}."
        for spec in analysis.inputs
    }
    described |= {name: field.description or "" for name, field in fields.items()}
    run.__name__ = run.__qualname__ = kind.replace("-", "_")
    run.__doc__ = f"{analysis.description}\n\nParameters\n----------\n" + "\n".join(
        f"{name}\n    {text}" for name, text in described.items()
    )
    run.__signature__ = signature  # type: ignore[attr-defined]
    return run
