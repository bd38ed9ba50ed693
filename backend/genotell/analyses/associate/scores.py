"""The genes, modules and signatures that a run names, and their values in a cohort."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from genotell.analyses.associate import AssociationParameters
from genotell.analyses.associate.variables import Variable
from genotell.analyses.pipeline import Job
from genotell.data.datasets import Expression, varies
from genotell.data.gene_lists import GeneSets
from genotell.data.modules import Modules
from genotell.errors import InputError
from genotell.genome.gene_sets import bundled_sets
from genotell.genome.names import identify
from genotell.methods.effects import remove_covariates
from genotell.methods.levels import fit_levels, log_levels
from genotell.methods.rows import mean_and_sd, row_means

MAX_SIGNATURES = 2000
_LEAST_MEASURED = 0.2


@dataclass(frozen=True)
class Named:
    """A gene, or a set of genes."""

    name: str
    kind: str
    symbols: list[str]


@dataclass(frozen=True)
class Wanted:
    """What is explained, and the expression that it is tested against."""

    subjects: list[Named]
    targets: list[Named]


def wanted_by(job: Job[AssociationParameters]) -> Wanted:
    """Look the names up. A gene that is named by itself is left out of every set."""
    parameters, model = job.parameters, job.inputs.get("model")
    cohorts, files = job.inputs["expression"], job.inputs.get("gene_sets", {})
    if isinstance(model, GeneSets):
        raise InputError(
            "A GMT is not a saved model.",
            code="wrong_kind",
            hint="Give it as gene sets, and name its modules as signatures.",
            option="gene_sets",
        )
    numbers = parameters.modules
    if model and not (numbers or parameters.genes or parameters.signatures):
        numbers = model.fit["module"].to_list()
    own = _own_sets(files)
    against = parameters.with_signatures or ([] if parameters.signatures else list(own))
    if len(against) > MAX_SIGNATURES:
        raise InputError(
            f"There are {len(against):,} gene sets; a run takes {MAX_SIGNATURES:,}.",
            code="too_large",
            option="with_signatures",
        )
    subjects = [
        *_genes(parameters.genes, cohorts),
        *(_module(model, number) for number in numbers),
        *(_signature(name, own) for name in parameters.signatures),
    ]
    if not subjects:
        raise InputError(
            "There is nothing to explain.",
            code="no_subject",
            hint="Name genes or signatures, or give a model of modules.",
            option="genes",
        )
    targets = [*_genes(parameters.with_genes, cohorts), *(_signature(n, own) for n in against)]
    genes = {each.symbols[0]: each for each in (*subjects, *targets) if each.kind == "gene"}
    gene_names = {each.name for each in genes.values()}

    def apart(each: Named) -> Named:
        if each.kind == "gene":
            return genes[each.symbols[0]]
        name = f"{each.name} ({each.kind})" if each.name in gene_names else each.name
        return Named(name, each.kind, [symbol for symbol in each.symbols if symbol not in genes])

    return Wanted(*(list({n.name: n for n in map(apart, s)}.values()) for s in (subjects, targets)))


def _genes(names: list[str], cohorts: Mapping[str, Expression]) -> list[Named]:
    measured = {symbol for each in cohorts.values() for symbol in each.ids["symbol"].to_list()}
    found = []
    for name, gene, symbol, _ in identify(names).rows():
        # An alias may be the name of a row of its own.
        if not (known := [key for key in (name.upper(), symbol) if key in measured]):
            for expression in cohorts.values():
                expression.require_genes(f"Finding {name}")
            raise InputError(f"No cohort has the gene {name}.", code="no_such_gene")
        found.append(Named(symbol if gene.upper() == symbol else gene, "gene", known[:1]))
    return found


def _module(model: Modules | None, number: int) -> Named:
    if model is None:
        raise InputError("Modules need their model.", code="bad_inputs", option="model")
    if not 1 <= number <= model.fit.height:
        raise InputError(
            f"The model has modules 1 to {model.fit.height}, and none is {number}.",
            code="no_such_module",
        )
    members = model.members.filter("averaged", module=number)
    return Named(f"Module {number}", "module", members["symbol"].to_list())


def _own_sets(files: Mapping[str, GeneSets]) -> dict[str, list[str]]:
    sets: dict[str, list[str]] = {}
    for file, given in files.items():
        for name, symbols in (
            given.members.group_by("set", maintain_order=True).agg("symbol").rows()
        ):
            sets[f"{name} ({file})" if name in sets else name] = symbols
    return sets


def _signature(name: str, own: Mapping[str, list[str]]) -> Named:
    """The user's set of that name, in any case, or else the bundled one."""
    key = name.upper().replace(" ", "_")
    if found := name if name in own else next((n for n in own if n.upper() == name.upper()), None):
        return Named(found, "signature", own[found])
    if (bundled := bundled_sets().filter(set=key)).height:
        return Named(key, "signature", bundled["symbols"][0].to_list())
    names = [*own, *bundled_sets()["set"]]
    similar = [each for each in names if key in each.upper()][:5] or get_close_matches(key, names)
    raise InputError(
        f"There is no gene set {name!r}.",
        code="no_such_set",
        hint=f"There are {', '.join(similar)}." if similar else "Give its GMT.",
    )


class Levels:
    """A cohort's log2 expression at one sequencing depth, less the effects of any covariates."""

    def __init__(self, expression: Expression, samples: list[str], covariates: np.ndarray) -> None:
        self.genes = expression.genes
        values = expression.take(self.genes["symbol"], samples)
        self.expressed, anchors = fit_levels(values, expression.units)
        reference = np.full(len(values), np.nan, np.float32)
        reference[self.expressed] = anchors
        self._levels = log_levels(values, expression.units, reference)
        self._covariates = covariates
        self._row_of = {symbol: row for row, symbol in enumerate(self.genes["symbol"].to_list())}
        self._is_expressed = np.isin(np.arange(len(values)), self.expressed)
        self._varies = varies(values, axis=1)

    def of(self, rows: np.ndarray) -> np.ndarray:
        """Those genes × patients."""
        return remove_covariates(self._levels[rows], self._covariates, self._levels.shape[1])

    def variable(self, named: Named) -> Variable | str:
        """A gene's level or a set's mean z-score, or else why there is none."""
        rows = np.array([self._row_of[s] for s in named.symbols if s in self._row_of], np.int64)
        if named.kind == "gene":
            if not self._varies[rows].any():
                return "does not vary" if rows.size else "not measured"
            values = self.of(rows)[0]
        else:
            rows = rows[self._is_expressed[rows]]
            if rows.size <= _LEAST_MEASURED * len(named.symbols):
                return f"only {rows.size} of its {len(named.symbols)} genes are expressed"
            mean, sd = mean_and_sd(levels := self.of(rows))
            z = ((levels - mean[:, None]) / sd[:, None]).T
            values = np.where(np.isnan(z).all(axis=1), np.nan, row_means(z))
        genes = frozenset(rows.tolist())
        return Variable(named.name, named.kind, "pearson", values.astype(np.float64), genes)
