"""The command line that repeats a run, and the files that it needs."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from genotell.analyses.declaration import Analysis, Input, flag
from genotell.analyses.record import InputRecord, NeededFile, RunRecord


def repeating_command(analysis: Analysis, record: RunRecord) -> tuple[str, list[NeededFile]]:
    """For a POSIX shell. It names the seed, and the parameters that are not at their defaults."""
    specs = {slot: analysis.input_of(slot) for slot in record.inputs}
    options, misread = _shared_options(specs, record.inputs)
    files = [_needed(slot, given, slot in misread) for slot, given in record.inputs.items()]
    n_alike = Counter(path for path, _ in {(file.path, file.sha256) for file in files})
    for file in files:
        if n_alike[file.path] > 1:
            file.path = f"{file.slot}/{file.path}"
    arguments = [
        *(_argument(specs[file.slot].name, file.path) for file in files),
        *(_argument(name, value) for name, value in options.items()),
        *_parameters(analysis, record.parameters),
        _argument("seed", record.seed),
        _argument("out", f"{analysis.kind}-repeated"),
    ]
    return " \\\n  ".join([f"genotell run {analysis.kind}", *arguments]), files


def _shared_options(
    specs: Mapping[str, Input], inputs: Mapping[str, InputRecord]
) -> tuple[dict[str, str], set[str]]:
    """The options for all files, and the slots that were read in a way that those cannot say.

    A server keeps options for each upload, but a command has one set for all its files.
    """
    files = {s: given for s, given in inputs.items() if given.given_as != "dataset"}
    options, misread = {}, set()
    for slot, given in files.items():
        for name, value in _options_of(given).items():
            heeding = [
                other
                for other, theirs in files.items()
                if name in specs[other].options and not theirs.made_by
            ]
            if slot in heeding and all(_was_read(files[each], name, value) for each in heeding):
                options[name] = value
            else:
                misread.add(slot)
    return options, misread


def _options_of(given: InputRecord) -> dict[str, str]:
    """Of an input whose options were not recorded, the build is known from its facts."""
    if given.options is None:
        return {"genome": str(given.facts["genome"])} if "genome" in given.facts else {}
    return given.options


def _was_read(given: InputRecord, option: str, value: str) -> bool:
    return {**given.facts, **_options_of(given)}.get(option) == value


def _needed(slot: str, given: InputRecord, is_misread: bool) -> NeededFile:
    name, note = re.sub("^~|/", "_", given.name), None
    is_stored = given.given_as == "dataset" or is_misread
    if is_stored:
        name, note = f"{name}.zip", "Download this dataset from the server."
        if is_misread:
            note += " It was read with options that would not suit the other files."
    elif given.given_as == "value":
        note = "This was a value in Python. Save it under this name."
    elif given.options is None:
        note = "The options that it was read with were not recorded. Add any that it needs."
    if given.made_by:
        note = f"{note or ''} The SHA-256 is of the saved dataset's files together.".strip()
    elif is_stored:
        note = f"{note} The SHA-256 is of the file that it was read from."
    path = given.path or name
    return NeededFile(slot=slot, path=path, sha256=given.sha256, is_stored=is_stored, note=note)


def _parameters(analysis: Analysis, values: Mapping[str, Any]) -> Iterator[str]:
    for name, field in analysis.parameters.model_fields.items():
        if (value := values.get(name, field.default)) == field.default:
            continue
        if isinstance(value, bool):
            yield flag(name if value else f"no_{name}")
        elif isinstance(value, list):
            yield from (_argument(name, item) for item in _items(analysis, values, name))
        else:
            yield _argument(name, value)


def _items(analysis: Analysis, values: Mapping[str, Any], name: str) -> list[Any]:
    """A list as one item with commas, if that is read as the same list."""
    joined = [",".join(map(str, values[name]))]
    with suppress(ValidationError):
        if getattr(analysis.parameters(**{**values, name: joined}), name) == values[name]:
            return joined
    return values[name]


def _argument(name: str, value: object) -> str:
    """
    >>> print(_argument("model_name", "it's $5"), _argument("control", "-"))
    --model-name 'it'"'"'s $5' --control=-
    """
    text = str(value)
    return f"{flag(name)}{'=' if text.startswith('-') else ' '}{shlex.quote(text)}"
