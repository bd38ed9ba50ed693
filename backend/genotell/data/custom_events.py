"""Events that a user defines, such as ``KRAS or NRAS or NF1`` and ``CDKN2A mutated or deleted``."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Self

_KINDS = {
    **dict.fromkeys(["mutated", "mutation", "mutant"], "mutated"),
    **dict.fromkeys(["amplified", "amplification"], "amplified"),
    **dict.fromkeys(["deleted", "deletion"], "deleted"),
    **dict.fromkeys(["truncating", "truncated"], "truncating"),
    "missense": "missense",
    "hotspot": "hotspot",
}
_CHANGE = re.compile(r"(?:P\.)?([A-Z]\d+[A-Z*]?)")
_EXAMPLES = (
    "Write, for example, 'KRAS or NRAS', 'TP53 truncating', 'KRAS hotspot', 'BRAF V600E' or "
    "'CDKN2A mutated or deleted'"
)


@dataclass(frozen=True)
class Term:
    """One gene, altered in one way."""

    gene: str
    kind: str
    """A value of `_KINDS`, a residue such as G12, or a change such as V600E."""

    @property
    def needs(self) -> str:
        """The input that says whether it holds."""
        return "copy_number" if self.kind in ("amplified", "deleted") else "mutations"


@dataclass(frozen=True)
class CustomEvent:
    """Holds if all the terms of any one alternative do: ``and`` binds tighter than ``or``."""

    alternatives: list[list[Term]]

    @classmethod
    def parse(cls, text: str) -> Self:
        """A term without a gene takes the one before it; without a kind, it means mutated.

        >>> str(CustomEvent.parse("cdkn2a mutated OR deleted or KRAS p.G12C and TP53"))
        'cdkn2a mutated or cdkn2a deleted or KRAS G12C and TP53 mutated'
        """
        alternatives, gene = [], ""
        for alternative in re.split(r"(?i)(?:^|\s)or(?:\s|$)", text):
            terms = []
            for term in re.split(r"(?i)(?:^|\s)and(?:\s|$)", alternative):
                match term.split():
                    case [word] if word.lower() in _KINDS:
                        kind = _KINDS[word.lower()]
                    # After a residue, "G13" is another residue; "C3" could otherwise be a gene.
                    case [word] if gene and _CHANGE.fullmatch(kind) and _CHANGE.fullmatch(word):
                        kind = _kind(word)
                    case [gene]:
                        kind = "mutated"
                    case [gene, word]:
                        kind = _kind(word)
                    case _:
                        kind = ""
                if not (gene and kind):
                    raise ValueError(f"cannot read {term.strip()!r} in {text!r}. {_EXAMPLES}")
                terms.append(Term(gene, kind))
            alternatives.append(terms)
        return cls(alternatives)

    @property
    def terms(self) -> list[Term]:
        return [term for alternative in self.alternatives for term in alternative]

    def expanded(self, options: Callable[[Term], list[Term]]) -> CustomEvent:
        """With each term replaced by its `options`, any one of which makes it hold."""
        choices = (product(*map(options, alternative)) for alternative in self.alternatives)
        return CustomEvent([list(terms) for each in choices for terms in each])

    def __str__(self) -> str:
        return " or ".join(
            " and ".join(f"{term.gene} {term.kind}" for term in alternative)
            for alternative in self.alternatives
        )


def _kind(word: str) -> str:
    change = _CHANGE.fullmatch(word.upper())
    return change[1] if change else _KINDS.get(word.lower(), "")
