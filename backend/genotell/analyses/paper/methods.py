"""A run's methods, as prose to paste into a paper.

The analysis's own ``methods.jinja`` says what was done. Paragraphs on the data and on the software
stand around it. In a template, blank lines part paragraphs, and numbers and lists write themselves.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from jinja2 import Environment

from genotell.analyses.declaration import Input
from genotell.analyses.paper.bibliography import BIBLIOGRAPHY
from genotell.analyses.paper.command import repeating_command
from genotell.analyses.paper.templates import environment
from genotell.analyses.record import InputRecord, Methods
from genotell.analyses.registry import REGISTRY
from genotell.analyses.result import Result

_SIZES = (
    *("sample", "gene", "variant", "segment", "event", "regulator"),
    *("edge", "module", "set", "peak", "position"),
)
_COLUMNS_ARE = {"cells": "cell", "signature": "cell type", "signatures": "experiment"}
_COLLECTIONS = {"hallmark": "Hallmark", "c2": "C2 without KEGG or BioCarta", "go": "GO", "c6": "C6"}
_SCALES = {
    "units": {
        "counts": "read counts",
        "linear": "linear values",
        "log": "log2 values",
        "zscore": "z-scores",
    },
    "copy_number_units": {
        "log2_ratio": "log2 ratios",
        "gistic": "GISTIC calls",
        "absolute": "absolute copy numbers",
    },
    "methylation_units": {"beta": "beta values", "states": "methylation states"},
    "genome": {"hg19": "hg19", "hg38": "hg38"},
}


def methods_of(result: Result) -> Methods:
    """From the record and the tables alone, so that a stored run has them too."""
    analysis, record, cited = result.analysis, result.record, set[str]()
    given: dict[str, list[InputRecord]] = {}
    for slot, each in record.inputs.items():
        given.setdefault(analysis.input_of(slot).name, []).append(each)

    def cite(*keys: str) -> str:
        cited.update(keys)
        return f"({'; '.join(BIBLIOGRAPHY[key].in_text for key in keys)})"

    def authors(key: str) -> str:
        return "{} ({})".format(*cite(key).strip("()").rsplit(", ", 1))

    def msigdb(collections: Sequence[str] = ()) -> str:
        names = [_COLLECTIONS[each] for each in collections or _COLLECTIONS]
        return f"MSigDB 7.5.1 {cite('liberzon2011')[:-1]}; {_in_words(names)})"

    defaults = {name: field.default for name, field in analysis.parameters.model_fields.items()}
    text = (
        _environment()
        .get_template("paper/methods.jinja")
        .render(
            own=f"{analysis.package.rpartition('.')[2]}/methods.jinja",
            record=record,
            s=record.summary,
            p=defaults | record.parameters,
            given=given,
            inputs=[_describe_all(analysis.input_of(name), each) for name, each in given.items()],
            units=given["expression"][0].facts["units"] if "expression" in given else None,
            column=lambda table, name: _values_of(result, table, name),
            notices=" ".join(record.notices),
            cite=cite,
            authors=authors,
            msigdb=msigdb,
        )
    )
    keys = sorted(cited)
    command, files = repeating_command(analysis, record)
    return Methods(
        paragraphs=list(_paragraphs(text)),
        references=[BIBLIOGRAPHY[key].in_full for key in keys],
        bibtex="\n".join(BIBLIOGRAPHY[key].bibtex(key) for key in keys),
        command=command,
        files=files,
    )


def _describe_all(spec: Input, given: list[InputRecord]) -> str:
    title = "genes to train on" if spec.name == "restrict_to" else spec.title.lower()
    return f"the {title} ({'; '.join(_describe(spec.name, each) for each in given)})"


def _describe(name: str, given: InputRecord) -> str:
    sizes = [
        _count(
            given.facts[f"n_{noun}s"], _COLUMNS_ARE.get(name, noun) if noun == "sample" else noun
        )
        for noun in _SIZES
        if f"n_{noun}s" in given.facts
    ]
    scales = [words.get(str(given.facts.get(fact))) for fact, words in _SCALES.items()]
    if maker := REGISTRY.get(given.made_by or ""):
        origin = f"from an earlier Genotell run of “{maker.title}”"
    else:
        origin = "given in Python" if given.given_as == "value" else given.name
    return ", ".join(filter(None, [origin, *sizes, *scales]))


def _values_of(result: Result, table: str, name: str) -> list[Any]:
    values = result.table(table).select(name).drop_nulls().unique(maintain_order=True)
    return values.collect().to_series().to_list()


def _paragraphs(text: str) -> Iterator[str]:
    for paragraph in text.split("\n\n"):
        if words := paragraph.split():
            yield re.sub(r" (?=[,.;](?: |$))", "", " ".join(words))


@cache
def _environment() -> Environment:
    made = environment(finalize=_in_words, trim_blocks=True, keep_trailing_newline=True)
    made.filters |= {
        "count": _count,
        "percent": lambda share: f"{100 * share:g}%",
        "lookup": lambda key, words: words[key],
    }
    return made


def _in_words(value: Any) -> str:
    """
    >>> [_in_words(each) for each in (12000, 0.25, 1e-8, 3e6, ["a", "b", 1000])]
    ['12,000', '0.25', '1e-8', '3,000,000', 'a, b and 1,000']
    """
    if isinstance(value, list):
        *first, last = [*map(_in_words, value)] or ["none"]
        return f"{', '.join(first)} and {last}" if first else last
    if isinstance(value, int | float):
        return f"{int(value):,}" if value == int(value) else f"{value:g}".replace("e-0", "e-")
    # Neither a user's line breaks nor an empty line may start a paragraph.
    return re.sub(r"\s+", " ", str(value)) or " "


def _count(number: Any, noun: str, plural: str | None = None) -> str:
    return f"{_in_words(number)} {noun if number == 1 else plural or f'{noun}s'}"
