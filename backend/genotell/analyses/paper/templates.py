"""The Jinja templates that lie in the analyses' packages."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined


def environment(**options: Any) -> Environment:
    """Templates are named by their paths under ``analyses``, and those of HTML escape text."""
    return Environment(
        loader=FileSystemLoader(Path(__file__).parents[1]),
        autoescape=lambda name: ".html" in (name or ""),
        undefined=StrictUndefined,
        **options,
    )
