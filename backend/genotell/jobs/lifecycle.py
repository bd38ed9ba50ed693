"""A run's changes of state: starting, failing, cancelling and retrying."""

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from genotell.analyses.declaration import Analysis, Input
from genotell.analyses.registry import find_analysis
from genotell.errors import ConflictError, InputError, Problem
from genotell.jobs.messages import InputSource
from genotell.jobs.provenance import input_record
from genotell.states import ACTIVE, State
from genotell.store.files import Files
from genotell.store.models import Dataset, LogLine, Run, Shard, now


def locked(session: Session, run_id: str) -> Run | None:
    """The run as it now is, which nobody else can change until the session commits."""
    # An update locks in SQLite as well as in Postgres; SELECT FOR UPDATE would not.
    session.execute(update(Run).where(Run.id == run_id).values(state=Run.state))
    return session.get(Run, run_id, populate_existing=True)


def log(session: Session, run: Run, message: str) -> None:
    """Add to the run's log, and show the line as its status."""
    run.status = message
    session.add(LogLine(run_id=run.id, message=message))


def start_if_ready(session: Session, run: Run, memory_bytes: int) -> None:
    """Pin the run's inputs and queue its first shard, unless an input is still being made."""
    slots = find_analysis(run.kind).slots(run.inputs)
    # Locked in a fixed order, so that no input is deleted or read again until this run is seen.
    makers = select(Dataset.run_id).where(Dataset.id.in_(run.input_ids))
    for maker in sorted(session.scalars(makers)):
        locked(session, maker)
    datasets = {slot: _usable(session, run, *given) for slot, given in slots.items()}
    if waiting := [dataset.name for dataset in datasets.values() if dataset.run.state in ACTIVE]:
        run.status = f"Waiting for {waiting[0]}"
        return
    _check_memory(find_analysis(run.kind), list(datasets.values()), memory_bytes)
    start(
        session,
        run,
        {
            name: InputSource(
                path=f"{dataset.run.folder}/{dataset.output}",
                record=input_record(dataset),
                is_borrowed=dataset.project_id != run.project_id,
            )
            for name, dataset in datasets.items()
        },
    )


def _check_memory(analysis: Analysis, datasets: list[Dataset], memory_bytes: int) -> None:
    matrices = [
        dataset.facts for dataset in datasets if dataset.kind in ("expression", "methylation")
    ]
    n_values = sum(facts["n_samples"] * facts["n_genes"] for facts in matrices)
    if (needed := analysis.bytes_per_value * n_values) > memory_bytes:
        raise InputError(
            f"Its {n_values:,} values need about {needed / 2**30:.2g} GB of memory, "
            f"and a run may have {memory_bytes / 2**30:.2g} GB.",
            code="out_of_memory",
            hint="Use fewer samples or genes, or a machine with more.",
        )


def _usable(session: Session, run: Run, spec: Input, dataset_id: str) -> Dataset:
    dataset = session.get(Dataset, dataset_id, populate_existing=True)
    if dataset is None or not (dataset.project_id == run.project_id or dataset.published):
        raise InputError(
            f"The {spec.name} input is not a dataset of this project.", code="bad_inputs"
        )
    if dataset.run.problem:
        raise InputError(**dataset.run.problem)
    if dataset.run.state == "cancelled":
        raise InputError(f"The run that makes {dataset.name} was cancelled.", code="bad_inputs")
    if dataset.kind not in (*spec.kinds, None):
        raise InputError(
            f"The {spec.name} input must be {spec.kind}, but {dataset.name} is {dataset.kind}.",
            code="bad_inputs",
        )
    return dataset


def start(session: Session, run: Run, sources: dict[str, InputSource]) -> None:
    """Queue the run's first shard."""
    run.sources = {name: source.model_dump() for name, source in sources.items()}
    session.add(Shard(run_id=run.id))
    log(session, run, "Waiting for a worker")


def end(session: Session, run: Run, state: State, message: str) -> None:
    """End the run. Workers find at their next heartbeat that their shards are no longer wanted."""
    run.state, run.finished_at = state, now()
    unfinished = update(Shard).where(Shard.run_id == run.id, Shard.state.in_(ACTIVE))
    session.execute(unfinished.values(state="cancelled"))
    log(session, run, message)


def fail(session: Session, run: Run, problem: Problem) -> None:
    """End the run with a reason."""
    run.problem = problem.model_dump()
    end(session, run, "failed", problem.message)


def cancel(session: Session, run: Run) -> None:
    """Stop a run that has not ended."""
    if run.state not in ACTIVE:
        raise ConflictError("The run has already ended.")
    end(session, run, "cancelled", "Cancelled")


def retry(session: Session, files: Files, run: Run) -> None:
    """Queue a failed or cancelled run again. Its finished shards are kept."""
    if run.state not in ("failed", "cancelled"):
        raise ConflictError("Only a failed or cancelled run can be retried.")
    for source in map(InputSource.model_validate, (run.sources or {}).values()):
        if not files.exists(source.path):
            raise ConflictError(
                f"{source.record.name} has since been changed or deleted.", hint="Start a new run."
            )
    run.state, run.problem, run.finished_at = "queued", None, None
    for shard in session.scalars(select(Shard).filter_by(run_id=run.id, state="cancelled")):
        shard.state, shard.crashes, shard.sent_at = "queued", 0, None
    log(session, run, "Queued again")
