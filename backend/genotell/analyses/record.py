"""What is known about a finished run: the contents of ``run.json``.

A field with a default may be missing from what an earlier release stored.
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
    path: str | None = Field(None, description="As it was typed, in a run without a server.")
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
