"""A project's models with their versions and validations."""

from dataclasses import dataclass

from genotell.services.caller import Caller
from genotell.services.datasets import list_datasets
from genotell.services.runs import list_runs
from genotell.store.models import Dataset, Run


@dataclass(frozen=True)
class Card:
    """A model, however many copies of it the project has."""

    dataset: Dataset
    """The first copy."""
    version: int
    """Counted from 1 among the project's models of that name."""
    validations: list[Run]


def list_cards(caller: Caller, project_id: str) -> list[Card]:
    """By name, and then newest first."""
    validations = [
        (run.record["inputs"]["model"]["facts"]["fingerprint"], run)
        for run in list_runs(caller, project_id)
        if run.kind == "validate" and run.record
    ]
    cards: dict[str, Card] = {}
    for dataset in reversed(list_datasets(caller, project_id)):
        if dataset.kind != "model" or dataset.run.state != "succeeded":
            continue
        name, fingerprint = dataset.facts["model"], dataset.facts["fingerprint"]
        version = 1 + sum(card.dataset.facts["model"] == name for card in cards.values())
        runs = [run for validated, run in validations if validated == fingerprint]
        cards.setdefault(fingerprint, Card(dataset, version, runs))
    return sorted(cards.values(), key=lambda card: (card.dataset.facts["model"], -card.version))
