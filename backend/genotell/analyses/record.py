"""What is known about a finished run: the contents of ``run.json``, and its methods.

A record's field with a default may be missing from what an earlier release stored.
"""

from typing import Any, Literal

from pydantic import BaseModel, Field


class InputRecord(BaseModel):
    """Which file an input was, and how it was understood."""

    name: str
    sha256: str
    facts: dict[str, str | int | float]
    given_as: Literal["file", "value", "dataset"] = Field(
        "file",
        description="The user's own file or folder, a value in Python, "
        "or a dataset that a server made in a run or took out of a study.",
    )
    path: str | None = Field(None, description="Where it was, in a run without a server.")
    options: dict[str, str] | None = Field(None, description="Those that it was read with.")
    made_by: str | None = Field(None, description="The kind of run whose output it is.")


class RunRecord(BaseModel):
    """Enough to repeat a run, and its headline figures."""

    kind: str
    inputs: dict[str, InputRecord]
    parameters: dict[str, Any]
    seed: int
    version: str
    annotation: str
    libraries: dict[str, str] = Field({}, description="Versions of Python and of the numerics.")
    summary: dict[str, str | int | float]
    notices: list[str]


class NeededFile(BaseModel):
    """An input, as the repeating command names it."""

    slot: str = Field(description="Its key among the record's inputs.")
    path: str
    sha256: str
    is_stored: bool = Field(description="Whether it is a dataset's archive, and not the upload.")
    note: str | None = Field(description="How to get it, if it is not simply the user's file.")


class Methods(BaseModel):
    """What a paper needs to say of a run."""

    paragraphs: list[str]
    references: list[str] = Field(description="Those that the paragraphs cite.")
    bibtex: str
    command: str = Field(description="Repeats the run, in a POSIX shell.")
    files: list[NeededFile]

    def __str__(self) -> str:
        files = "\n".join(
            f"{file.sha256}  {file.path}" + (f"\n  ({file.note})" if file.note else "")
            for file in self.files
        )
        sections = {
            "Methods": self.paragraphs,
            "References": self.references,
            "To repeat the run": [self.command],
            "SHA-256 of its inputs": [files],
        }
        return "\n".join(
            "\n\n".join([f"# {title}", *parts]) + "\n" for title, parts in sections.items() if parts
        )
