"""What a run records of the datasets that it is given."""

from genotell.analyses.record import InputRecord
from genotell.store.models import IMPORT, Dataset


def input_record(dataset: Dataset) -> InputRecord:
    """A ready dataset, with the options that it was read with or the analysis that made it."""
    run, is_upload = dataset.run, dataset.run.kind == IMPORT
    return InputRecord(
        name=dataset.name,
        sha256=dataset.sha256,
        facts=dataset.facts,
        given_as="file" if is_upload and "study_id" not in run.parameters else "dataset",
        options=run.parameters["options"] if is_upload else {},
        made_by=None if is_upload else run.kind,
    )
