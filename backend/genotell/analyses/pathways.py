"""What the analyses that test modules against gene sets declare alike."""

from functools import partial
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from genotell.analyses.declaration import Parameters, TableSpec, split
from genotell.data.kinds import Text

BEST_SETS = 20
"""How many of a module's sets, besides hallmarks, a result carries unasked."""


class RunsParameters(Parameters):
    """The base for an analysis of several cohorts' modules."""

    names: Annotated[list[Text], BeforeValidator(partial(split, ","))] = Field(
        [],
        title="Names of the cohorts",
        description="One for each run, in order. By default, those of the folders or files.",
        json_schema_extra={"x-phrases": True},
    )
    protocol: Literal["rigorous", "published"] = Field(
        "rigorous",
        title="Protocol",
        description="Test a community on the genes that recur in it (rigorous), or average its "
        "modules' p-values, as the paper does (published), which also drops the largest clusters "
        "instead of splitting them.",
    )


MODULE_COLUMNS = {"cohort": "The cohort.", "module": "Its number, or its name in the GMT file."}
COMMUNITY_COLUMN = {"community": "Numbered from 1, the largest first; blank for none."}
NAME_COLUMNS = {
    "name": "One of its best gene sets, in words; without any, its first three genes.",
    "top_set": "That set.",
    "n_sets": "The sets that it is enriched in.",
}
SPREAD_COLUMNS = {
    "driver": "The gene, as the first cohort that has it named it.",
    "n_modules": "Those modules that have it in their programs.",
    "n_cohorts": "Their cohorts.",
}
TEST_COLUMNS = {
    "set": "The gene set.",
    "collection": "hallmark, c2, go, c6, or the name of your file.",
    "overlap": "The genes that they share.",
    "module_size": "The genes that were tested, among the n_genes.",
    "set_size": "The set's genes among the n_genes.",
    "set_total": "All the set's genes.",
    "n_genes": "The genes that were analysed: the universe.",
    "fold": "The overlap over what chance would give.",
    "p_value": "Hypergeometric, of an overlap at least as large; never below 1e-300.",
    "q_value": "The false discovery rate.",
    "genes": "The shared genes, as a comma list.",
}
SOME_SETS = f"the {BEST_SETS} best sets of each and all its hallmarks"


def community_enrichment(which: str) -> TableSpec:
    return TableSpec(
        "community_enrichment",
        f"The gene sets that communities are enriched in: {which}. If published, p_value is the "
        "mean of the modules', overlap is their largest, and the other measures are blank.",
        COMMUNITY_COLUMN | TEST_COLUMNS | {"n_modules": "Its modules that are enriched singly."},
    )
