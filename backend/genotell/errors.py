"""Errors that a user can act on. Interfaces show them without a traceback."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel, ValidationError


class Problem(BaseModel):
    """An error as it is stored and sent."""

    code: str
    message: str
    hint: str | None = None
    option: str | None = None
    """The option that settles the problem, when there is one."""
    choices: list[str] | None = None
    """Its possible values, when they depend on the file."""


class GenotellError(Exception):
    """Says what was found, where, and what to try."""

    code = "error"

    def __init__(
        self,
        message: str,
        *,
        code: str | None = None,
        hint: str | None = None,
        option: str | None = None,
        choices: list[str] | None = None,
    ) -> None:
        super().__init__(f"{message} {hint}" if hint else message)
        self.problem = Problem(
            code=code or self.code, message=message, hint=hint, option=option, choices=choices
        )


class InputError(GenotellError):
    """A file or a parameter cannot be used as given. Trying again will not help."""

    code = "bad_input"


class NotSignedInError(GenotellError):
    """The request carries no valid token."""

    code = "not_signed_in"


class ForbiddenError(GenotellError):
    """The user may see this but not change it."""

    code = "forbidden"


class NotFoundError(GenotellError):
    """It does not exist, or the user may not know that it does."""

    code = "not_found"


class ConflictError(GenotellError):
    """The action does not suit the present state of a run or dataset."""

    code = "conflict"


class QuotaError(GenotellError):
    """The user has no room left."""

    code = "over_quota"


class TooManyError(GenotellError):
    """The user must wait before trying again."""

    code = "too_many"


class UnavailableError(GenotellError):
    """A part of the service is out of order, for now."""

    code = "unavailable"


def explain(failures: Iterable[Mapping[str, Any]]) -> InputError:
    """Turn pydantic's list of failures into one sentence each."""
    sentences = [
        ": ".join(
            [
                *[part for part in failure["loc"] if isinstance(part, str)][-1:],
                failure["msg"].removeprefix("Value error, "),
            ]
        )
        for failure in failures
    ]
    return InputError(". ".join(sentences) + ".", code="bad_parameter")


def validated[ModelT: BaseModel](model: type[ModelT], values: Mapping[str, Any]) -> ModelT:
    """Build `model` from a user's values, or raise an `InputError` naming the bad ones."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise explain(error.errors()) from None
