"""Runs that are fitted together: cut into tasks, and put together again from the results."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import accumulate, pairwise

import numpy as np
from msgspec import structs

from bounds.fitting.job import NO_PROBES
from bounds.metrics.prediction import Prediction, pooled
from bounds.runner.code import versions
from bounds.runner.plan import PlannedRun
from bounds.runner.tasks import FinalFit, RunPart, Task
from bounds.runner.worker import Lost, TaskResult
from bounds.store import probes
from bounds.store.records import ProbeClasses, Run
from bounds.store.revisions import REVISION
from bounds.store.scores import MOST_SCORES, ClassScores

_TASK_SECONDS = 0.25  # long enough to hide the hand-over, short enough to keep the cores even
_FINAL = -1  # stands for the fit on all rows, among the indices of splits


_Parts = list[tuple[tuple[int, ...], RunPart]]  # each with its splits, the fit on all rows first


@dataclass(frozen=True)
class FitOptions:
    """How every run of an experiment is fitted."""

    seed: int
    fast: bool
    timeout: float | None
    for_storing: bool = True  # else only what the data set's metric needs is asked of a fit


@dataclass(frozen=True)
class _Piece:
    members: tuple[int, ...]
    splits: tuple[int, ...]
    losses: int = 0  # how often a worker died of it


@dataclass
class _Progress:
    """What has come back for one run: each part under the splits that it is about."""

    parts: dict[tuple[int, ...], RunPart] = field(default_factory=dict)
    seconds: float = 0.0
    failed: bool = False


class Batch:
    """Runs on the same splits. How they are cut into tasks changes no result."""

    def __init__(self, runs: Sequence[PlannedRun], options: FitOptions) -> None:
        self.runs = runs
        self.resampling = runs[0].resampling
        self._options = options
        self._waiting = deque([_FINAL, *self.resampling.resampled])
        self._steps = len(self._waiting)
        self._retries: list[_Piece] = []
        self._out: dict[Task, _Piece] = {}
        self._progress = [_Progress() for _ in runs]
        self._size, self._split_seconds = 1, 0.0
        self._probed = self.resampling.probing.splits if self.resampling.probing else []
        named = self.resampling.named
        self._sizes = [len(split.test) for split in self.resampling.fitted]
        self._too_many = (
            sum(self._sizes[: len(self.resampling.splits)]) * len(named.dataset.classes)
            > MOST_SCORES
        )
        self._scored = (options.for_storing or named.metric.uses_scores) and not self._too_many

    @property
    def finished(self) -> bool:
        return not (self._waiting or self._retries or self._out)

    @property
    def fits_done(self) -> float:
        left = len(self._waiting) + sum(len(each.splits) for each in self._out.values())
        return sum(run.fits for run in self.runs) * max(0.0, 1 - left / self._steps)

    def next_task(self, width: int) -> Task | None:
        """More work, if there is any that is not under way."""
        piece = self._retries.pop() if self._retries else self._next_piece(width)
        if piece is None:
            return None
        resampling, options, final = self.resampling, self._options, piece.splits == (_FINAL,)
        spent = max(self._progress[member].seconds for member in piece.members)
        probed = self._probed if piece.losses < 2 else []
        task = Task(
            data_key=resampling.named.key,
            classifiers=[self.runs[member].classifier for member in piece.members],
            splits=[resampling.fitted[index] for index in self._indices(piece.splits)],
            seed=options.seed,
            fast=options.fast,
            scored=self._scored,
            probed=tuple(i for i, each in enumerate(self._indices(piece.splits)) if each in probed),
            final=final,
            probe_final=final and bool(probed),
            fingerprint=final and options.for_storing and piece.losses < 2,
            certify=final and not resampling.estimator.estimator.traits.held_out,
            seconds_left=options.timeout and max(1e-3, options.timeout - spent),
            foreseen=self._split_seconds * len(piece.splits),
        )
        self._out[task] = piece
        return task

    def receive(self, task: Task, result: TaskResult) -> None:
        piece = self._out.pop(task)
        if isinstance(result, Lost):
            made_up = task.probed or task.probe_final or task.fingerprint
            if not result.timed_out and (not piece.losses or made_up):
                # Once more, each alone: the cause may have been a neighbour, or may have passed.
                # After that without the probe rows, which may be the cause.
                again = piece.losses + 1
                self._retries += [_Piece((each,), piece.splits, again) for each in piece.members]
                return
            result = [self._overtime() if result.timed_out else RunPart(failure=result.reason)]
        for member, part in zip(piece.members, result, strict=True):
            progress = self._progress[member]
            progress.seconds += part.seconds
            if piece.losses == 2:
                part = replace(part, warnings=part.warnings | {NO_PROBES.format("it crashed"): 1})
            late = progress.seconds > (self._options.timeout or float("inf"))
            progress.parts[piece.splits] = self._overtime() if late else part
            progress.failed |= late or part.failure is not None
        if all(progress.failed for progress in self._progress):
            self._waiting.clear()
        if not task.final:
            each = self._split_seconds = sum(part.seconds for part in result) / len(piece.splits)
            self._size = max(1, min(16 * self._size, int(_TASK_SECONDS / max(each, 1e-6))))

    def records(self) -> list[Run]:
        """The finished runs."""
        return [self._record(*each) for each in zip(self.runs, self._progress, strict=True)]

    def _next_piece(self, width: int) -> _Piece | None:
        if not self._waiting:
            return None
        members = tuple(i for i, progress in enumerate(self._progress) if not progress.failed)
        fair_share = -(-len(self._waiting) // width)
        size = 1 if self._waiting[0] == _FINAL else min(self._size, fair_share)
        return _Piece(members, tuple(self._waiting.popleft() for _ in range(size)))

    def _indices(self, splits: tuple[int, ...]) -> Sequence[int]:
        if splits != (_FINAL,):
            return splits
        return sorted(set(range(len(self.resampling.splits))) - set(self.resampling.resampled))

    def _overtime(self) -> RunPart:
        return RunPart(failure=f"It exceeded the timeout of {self._options.timeout:g} seconds.")

    def _record(self, run: PlannedRun, progress: _Progress) -> Run:
        parts = sorted(progress.parts.items())
        failure = next((part.failure for _, part in parts if part.failure is not None), None)
        record = Run(
            id=run.id,
            dataset=self.resampling.named.name,
            classifier=run.classifier.name,
            estimator=self.resampling.estimator.name,
            seconds=round(progress.seconds, 6),
            date=datetime.now(UTC).date().isoformat(),
            versions=versions(),
            failure=failure,
            revision=REVISION,
            swapped=run.classifier.swapped,
            code=run.code,
        )
        return record if failure is not None else self._with_results(record, run, parts)

    def _with_results(self, record: Run, run: PlannedRun, parts: _Parts) -> Run:
        shipped, own = parts[0][1].shipped, len(self.resampling.splits)
        assert shipped is not None
        chosen: dict[int, int] = {}
        warnings: Counter[str] = Counter()
        for splits, part in parts:
            chosen.update(zip(self._indices(splits), part.chosen, strict=False))
            warnings.update(part.warnings)
        if self._too_many and run.classifier.may_give_scores and self._options.for_storing:
            warnings[f"It has over {MOST_SCORES:,} scores, so none are kept."] = 1
        predictions, scores = self._stored_form(parts)
        return structs.replace(
            record,
            predictions=predictions,
            class_scores=scores,
            probes=self._stored_probes(parts, shipped, scored=scores is not None),
            chosen=[chosen[index] for index in sorted(chosen) if index < own] or None,
            deploy=shipped.deploy,
            fit=shipped.fingerprint,
            cut=shipped.cut,
            cost=shipped.cost,
            certificate=shipped.certificate,
            warnings=dict(sorted(warnings.items())),
        )

    def _stored_probes(self, parts: _Parts, shipped: FinalFit, scored: bool) -> ProbeClasses | None:
        if (probing := self.resampling.probing_id) is None:
            return None
        found = {
            self._indices(splits)[place]: said
            for splits, part in parts
            for place, said in part.probes.items()
        }
        if shipped.probes is None or len(found) < len(self._probed):
            return ProbeClasses(probing=probing)
        table = [shipped.probes, *(found[index] for index in self._probed)]
        classes = len(self.resampling.named.dataset.classes)
        packed, said = probes.pack([each.labels for each in table], classes), None
        if scored and (whole := pooled([e.without_gaps() for e in table])).scores is not None:
            said = ClassScores.pack(whole.scores, whole.probabilities)
        return ProbeClasses(probing=probing, packed=packed, scores=said)

    def _stored_form(self, parts: _Parts) -> tuple[list[list[int]], ClassScores | None]:
        """The classes by split, and the scores in the same order."""
        arrived = [index for splits, _ in parts for index in self._indices(splits)]
        split_of_row = np.repeat(arrived, [self._sizes[index] for index in arrived])
        said: Prediction = pooled([part.prediction for _, part in parts if part.prediction])
        sizes = self._sizes[: len(self.resampling.splits)]  # those of stand-ins are not kept
        said = said.take(np.argsort(split_of_row, kind="stable")[: sum(sizes)]).without_gaps()
        labels = said.labels.tolist()
        by_split = [labels[a:b] for a, b in pairwise(accumulate(sizes, initial=0))]
        if said.scores is None:
            return by_split, None
        return by_split, ClassScores.pack(said.scores, said.probabilities)
