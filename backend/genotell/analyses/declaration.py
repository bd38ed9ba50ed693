"""How an analysis describes itself.

The REST endpoint, the web form, the command line, the Python function and the reference page are
all made from this. It imports no numerics, so that help and the job supervisor start at once.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.fields import FieldInfo

from genotell.data.kinds import OPTIONS_OF, Kind, ReadOptions, Text, kinds_serving
from genotell.errors import InputError, validated

Queue = Literal["quick", "heavy"]
QUEUES: tuple[Queue, ...] = get_args(Queue)
Topic = Literal["Your cohort", "Predict alterations", "Gene networks", "Drivers and modules"]
GeneTopic = Literal[
    "Predictability", "Copy number", "Methylation", "Modules", "Regulon", "Experiments", "Patients"
]

OnProgress = Callable[[float, str], None]
"""Told what share of a run is done, and what it is doing."""


def split(separators: str, value: object) -> object:
    """A list from a user's text, or from a list whose items are such text."""
    items = [value] if isinstance(value, str | int | float) else value
    if not isinstance(items, list | tuple):
        return items
    parts = (re.split(separators, item) if isinstance(item, str) else [item] for item in items)
    cleaned = (part.strip() if isinstance(part, str) else part for each in parts for part in each)
    return [part for part in cleaned if part != ""]


def flag(name: str) -> str:
    """The command line's option for an input or a parameter."""
    return f"--{name.replace('_', '-')}"


def _is_one_list(spec: Input, value: object) -> bool:
    if spec.kind != "genes" or spec.repeated:
        return False
    return isinstance(value, list | tuple | set) and all(isinstance(item, str) for item in value)


# A `type` statement would hide the list from the options and forms that are made from it.
T = TypeVar("T")
Listed = Annotated[list[T], BeforeValidator(partial(split, r"[\s,;]"))]
"""A parameter that lists genes, numbers or choices, which may be typed as ``A,B C``."""
Column = Annotated[Text, Field(json_schema_extra={"x-clinical": "column"})]
"""A parameter that names a clinical column. The form offers those of the chosen tables."""
Columns = Annotated[list[Column], BeforeValidator(partial(split, ","))]
MAIN: dict[str, Any] = {"x-main": True}
"""As a parameter's ``json_schema_extra``, puts it on the form itself and not among the options."""


# A command uses one analysis, and should not wait for the schemas of all.
_STRICT = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Parameters(BaseModel):
    """The base of every analysis's parameters."""

    model_config = _STRICT

    seed: int = Field(
        0, ge=0, lt=2**32, title="Seed", description="Fixes every random choice of the run."
    )


class CohortParameters(Parameters):
    """The base for an analysis of samples, which thereby takes the `COHORT_INPUTS` as well."""

    where: Annotated[list[Text], BeforeValidator(partial(split, "\n"))] = Field(
        [],
        max_length=50,
        title="Only samples where",
        description="Conditions on clinical columns, all of which must hold: "
        "er_status=positive, subtype!=Basal|Normal or age>=50.",
        json_schema_extra={"x-clinical": "condition"},
    )


class View(BaseModel):
    """What a figure is about. An analysis may add fields, which all need defaults."""

    model_config = _STRICT

    gene: str | None = None
    alteration: str | None = None
    sample: str | None = None
    hide_passengers: bool = False


@dataclass(frozen=True)
class Input:
    """A dataset that an analysis reads."""

    name: str
    kind: Kind
    title: str
    description: str
    required: bool = False
    repeated: bool = False
    """Whether several may be given. The job then has a dictionary of them, by short name."""
    main: bool = False
    """Whether, though optional, it is on the form itself and not among the options."""
    in_cohort: bool = True
    """False for samples that `where` must leave alone, such as normals."""
    detects_units: bool = False
    """Whether the run's `units` are about another input, and not this one."""

    @property
    def options(self) -> set[str]:
        """The names of the run's reading options that apply to it."""
        return set(OPTIONS_OF[self.kind]) - ({"units"} if self.detects_units else set())

    def reading(self, options: ReadOptions) -> ReadOptions:
        """The run's options, as far as they apply to it."""
        return options.model_copy(update={"units": None}) if self.detects_units else options

    @property
    def kinds(self) -> tuple[Kind, ...]:
        """The kinds of dataset that it takes."""
        return kinds_serving(self.kind)


COHORT_INPUTS: dict[Input, tuple[Kind, ...] | None] = {
    Input(
        "clinical",
        "clinical",
        "Clinical tables",
        "What is known of the samples or their patients.",
        repeated=True,
    ): None,
    Input(
        "id_map",
        "id_map",
        "Mapping table",
        "The genes of a matrix's probes, transcripts or miRNAs.",
    ): ("expression", "methylation"),
    Input(
        "panel",
        "genes",
        "Sequencing panel",
        "The genes that were sequenced. Mutations of other genes are unknown.",
    ): ("mutations",),
}
"""Each with the kinds of input that call for it. They are applied before the first stage."""


@dataclass(frozen=True)
class TableSpec:
    """A result table, with the meaning of each column."""

    name: str
    description: str
    columns: dict[str, str]
    by_sample: bool = False
    """Whether a column for each sample, or each of something else, follows `columns`."""
    exported: bool = True
    """False for a bulky table that only figures read. It gets no TSV file."""


@dataclass(frozen=True)
class FigureSpec:
    """A figure. It is drawn by the function of the same name in the analysis's `figures` module."""

    name: str
    title: str
    needs: tuple[str, ...] = ()
    """The fields of `View` that it cannot do without."""


@dataclass(frozen=True)
class FileSpec:
    """A further download. The function ``a_gmt(result)`` in the `files` module makes ``a.gmt``."""

    name: str
    title: str


@dataclass(frozen=True)
class GeneRows:
    """The rows of a table that belong on a gene's page. Those of one title are shown together."""

    topic: GeneTopic
    title: str
    table: str
    columns: tuple[str, ...]
    key: str = "symbol"
    """The column that names the gene."""
    page: str = ""
    """What follows the run's address in a row's link, such as ``/modules/{module}``."""
    named_in: tuple[str, str] | None = None
    """A table with a `name` for each value of the first column, and its column of those values."""


@dataclass(frozen=True)
class Example:
    """A run of the demo. The tests that all analyses share make it too, on a smaller cohort."""

    name: str
    inputs: Mapping[str, str | list[str]]
    """Names of `example.example_files`, or ``"Another example's name/output"``."""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    view: Mapping[str, Any] = field(default_factory=dict)
    """Enough to draw each figure."""


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """A kind of run. Its package holds `stages` with `STAGES`, `figures` and ``methods.jinja``."""

    kind: str
    title: str
    description: str
    topic: Topic
    package: str
    queue: Queue
    inputs: tuple[Input, ...]
    one_of: tuple[str, ...] = ()
    """Optional inputs of which at least one must be given."""
    parameters: type[Parameters]
    headlines: Mapping[str, str]
    """Labels for those facts of its summary that head the report. A run may lack some."""
    tables: tuple[TableSpec, ...]
    figures: tuple[FigureSpec, ...]
    view: type[View] = View
    files: tuple[FileSpec, ...] = ()
    outputs: Mapping[str, Kind] = field(default_factory=dict)
    """The datasets that it can make for later runs, by the name of their folders."""
    gene_page: tuple[GeneRows, ...] = ()
    examples: tuple[Example, ...]
    bytes_per_value: int = 12
    """The least memory that it takes for each value of its matrices."""

    def __post_init__(self) -> None:
        if issubclass(self.parameters, CohortParameters):
            names, kinds = {s.name for s in self.inputs}, {s.kind for s in self.inputs}
            more = (
                spec
                for spec, callers in COHORT_INPUTS.items()
                if spec.name not in names and (callers is None or kinds.intersection(callers))
            )
            object.__setattr__(self, "inputs", (*self.inputs, *more))

    @property
    def read_options(self) -> dict[str, FieldInfo]:
        """The options for reading its input files."""
        names = {name for spec in self.inputs for name in spec.options}
        return {name: field for name, field in ReadOptions.model_fields.items() if name in names}

    def input_of(self, slot: str) -> Input:
        """The input that one of the `slots` belongs to."""
        return next(spec for spec in self.inputs if spec.name == slot.partition(".")[0])

    def slots(self, given: Mapping[str, Any]) -> dict[str, tuple[Input, Any]]:
        """Each single value among the `given` inputs, once they are known to be enough.

        A slot has its input's name, or for a repeated input's second value, ``name.2``.
        """
        specs = {spec.name: spec for spec in self.inputs}
        listed = {n: v if isinstance(v, list | tuple) else [v] for n, v in given.items()}
        listed = {name: values for name, values in listed.items() if len(values)}
        if unknown := [name for name in listed if name not in specs]:
            problem = f"has no input {unknown[0]!r}; it takes {', '.join(specs)}"
        elif missing := [s.name for s in self.inputs if s.required and s.name not in listed]:
            problem = f"needs {' and '.join(missing)}"
        elif self.one_of and not set(self.one_of) & set(listed):
            problem = f"needs {' or '.join(self.one_of)}".replace("_", " ")
        elif twice := [n for n, values in listed.items() if values[1:] and not specs[n].repeated]:
            problem = f"takes only one {twice[0]} input"
        else:
            return {
                f"{name}.{number}".removesuffix(".1"): (spec, value)
                for name, spec in specs.items()
                for number, value in enumerate(listed.get(name, ()), 1)
            }
        raise InputError(f"A run of {self.kind} {problem}.", code="bad_inputs")

    def sort_arguments(
        self, arguments: Mapping[str, Any]
    ) -> tuple[dict[str, tuple[Input, Any]], ReadOptions, Parameters]:
        """Split a call's arguments into `slots`, options for reading them, and parameters."""
        rest = {name: value for name, value in arguments.items() if value is not None}
        given = {spec: rest.pop(spec.name) for spec in self.inputs if spec.name in rest}
        slots = self.slots(  # a list of genes is one value
            {s.name: [v] if _is_one_list(s, v) else v for s, v in given.items()}
        )
        options = {name: rest.pop(name) for name in self.read_options if name in rest}
        if any(spec.kind == "positions" for spec, _ in slots.values()):
            options.setdefault("genome", "other")  # the user's own positions stand for a build
        return slots, validated(ReadOptions, options), validated(self.parameters, rest)
