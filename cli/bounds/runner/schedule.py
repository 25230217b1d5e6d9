"""Keep a pool busy with an experiment's runs, and hand each over as soon as it is finished."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence

from bounds.errors import BoundsError
from bounds.fitting.fitted import preparation
from bounds.runner.batch import Batch, FitOptions
from bounds.runner.plan import PlannedRun
from bounds.runner.pool import LocalPool, Pool, usable_cores
from bounds.runner.tasks import Task
from bounds.store.records import Run

# The runs of a batch are stored together, so this bounds what an interruption can cost.
_MOST_IN_BATCH = 32


def open_pool(runs: Sequence[PlannedRun], jobs: int | None, scheduler: str | None = None) -> Pool:
    """A pool for these runs, which the caller closes."""
    if jobs is not None and jobs < 1 and jobs != -1:
        raise BoundsError(f"--jobs is a number of processes, or -1 for all cores, not {jobs}.")
    imports = tuple(sorted({module for run in runs for module in run.classifier.imports}))
    if scheduler is None:
        return LocalPool(jobs if jobs and jobs > 0 else usable_cores(), imports)
    from bounds.runner.cluster import ClusterPool

    modules = {module for run in runs for module in run.classifier.modules}
    return ClusterPool(scheduler, imports, modules)


def fit_runs(
    runs: Sequence[PlannedRun], options: FitOptions, pool: Pool, progress: Callable[[float], None]
) -> Iterator[Run]:
    """Each run as it ends, finished or failed. `progress` hears how many fits are done."""
    waiting = deque(Batch(each, options) for each in _batches(runs, options))
    begun: list[Batch] = []
    owners: dict[Task, Batch] = {}
    done = 0.0

    def hand_out() -> None:
        while pool.has_room() and (work := _next_work(begun, waiting, pool.width)):
            task, owners[task] = work
            pool.submit(task, owners[task].resampling.named.dataset)

    hand_out()
    while begun:
        for task, result in pool.collect():
            owners.pop(task).receive(task, result)
        finished = [batch for batch in begun if batch.finished]
        for batch in finished:
            begun.remove(batch)
        hand_out()  # so that no worker waits while runs are stored
        for batch in finished:
            done += batch.fits_done
            yield from batch.records()
        progress(done + sum(batch.fits_done for batch in begun))


def _next_work(begun: list[Batch], waiting: deque[Batch], width: int) -> tuple[Task, Batch] | None:
    """The oldest batch goes first, so that runs finish one after another."""
    for batch in begun:
        if task := batch.next_task(width):
            return task, batch
    if not waiting:
        return None
    begun.append(waiting.popleft())
    return _next_work(begun, waiting, width)


def _batches(runs: Sequence[PlannedRun], options: FitOptions) -> Iterator[Sequence[PlannedRun]]:
    groups: dict[Hashable, list[PlannedRun]] = defaultdict(list)
    # A timeout is each run's own, so it cannot share its time with others.
    may_share = options.fast and options.timeout is None
    for run in runs:
        classifier = run.classifier
        shares = may_share and classifier.family.shares_work and not classifier.candidates
        key = (run.resampling, classifier.family.name, preparation(classifier)) if shares else run
        groups[key].append(run)
    for group in groups.values():
        for start in range(0, len(group), _MOST_IN_BATCH):
            yield group[start : start + _MOST_IN_BATCH]
