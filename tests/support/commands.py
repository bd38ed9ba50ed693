"""Reading a ``genotell run`` line as a shell and the command line do."""

import subprocess

from genotell.analyses.registry import REGISTRY
from genotell.cli.run import run
from genotell.notebook import function_for

_NOT_OF_THE_ANALYSIS = ("out", "threads", "server", "project")


def arguments_of(command):
    """Its analysis, and the arguments that are given to that."""
    script = f"genotell() {{ printf '%s\\0' \"$@\"; }}\n{command}"
    printed = subprocess.run(["sh", "-c", script], capture_output=True, check=True, text=True)
    _, kind, *words = printed.stdout.split("\0")[:-1]
    given = run.get_command(None, kind).make_context(kind, words).params
    return kind, {name: value for name, value in given.items() if name not in _NOT_OF_THE_ANALYSIS}


def parsed(command):
    """Its inputs by slot, its options for reading them, and its parameters."""
    kind, arguments = arguments_of(command)
    return REGISTRY[kind].sort_arguments(arguments)


def repeated(command):
    """Its results."""
    kind, arguments = arguments_of(command)
    return function_for(kind)(**arguments, threads=1)
