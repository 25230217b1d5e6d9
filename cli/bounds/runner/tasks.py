"""A piece of work that any process can do, given the data set."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from bounds.config.plain_values import plain
from bounds.data.dataset import Dataset
from bounds.estimators.split import Split
from bounds.fitting.classifier import Classifier
from bounds.fitting.fingerprint import fingerprint, witnesses
from bounds.fitting.fitted import Fitted
from bounds.fitting.job import Job, Outcome, sparing_the_run, watched
from bounds.fitting.predicting import PreparedSplits
from bounds.fitting.probes import ROWS
from bounds.fitting.tuning import fit, predict_job
from bounds.metrics.prediction import Prediction
from bounds.stats.arrays import Floats
from bounds.store.certificate import Certificate
from bounds.store.records import Cost
from bounds.store.thresholds import StoredCut

_BYTES_A_NUMBER = 8
_PREPARED_BYTES = 64 * 2**20
_SCRATCH_BYTES = 8 * 2**20


@dataclass(frozen=True, eq=False)
class Task:
    """Some classifiers on some splits. A `final` task's splits all use the fit on all rows."""

    data_key: str  # a process that has met this data set is not sent it again
    classifiers: Sequence[Classifier]
    splits: Sequence[Split]
    seed: int
    fast: bool
    scored: bool
    probed: tuple[int, ...] = ()  # the places in `splits` whose fits predict the probe rows
    final: bool = False
    probe_final: bool = False
    fingerprint: bool = False
    certify: bool = False
    seconds_left: float | None = None
    foreseen: float = 0.0  # its seconds, if its splits take as long as those before them


@dataclass(frozen=True)
class FinalFit:
    """What is recorded of the fit on all rows."""

    cost: Cost
    deploy: dict[str, Any] | None
    certificate: Certificate | None
    probes: Prediction | None
    fingerprint: str | None
    cut: StoredCut | None


@dataclass(frozen=True)
class RunPart:
    """One classifier's share of a task's result."""

    prediction: Prediction | None = None  # split after split, if the task has any
    chosen: list[int] = field(default_factory=list)
    probes: dict[int, Prediction] = field(default_factory=dict)  # by the place among its splits
    warnings: dict[str, int] = field(default_factory=dict)
    seconds: float = 0.0
    failure: str | None = None
    shipped: FinalFit | None = None


class Workbench:
    """Does tasks one after another, and keeps the data set and its prepared splits between them."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._prepared = PreparedSplits(_PREPARED_BYTES)
        # Once it has freed so large a block, glibc keeps smaller ones for reuse (mallopt(3), on
        # M_MMAP_THRESHOLD). Fresh pages for every array cost quick fits a third of their time.
        bytes(_SCRATCH_BYTES)

    @cached_property
    def _witnesses(self) -> Floats:
        return witnesses(self._dataset)

    def perform(self, task: Task) -> list[RunPart]:
        job = Job(self._dataset, task.splits, task.seed, task.fast, task.scored, task.probed)
        if task.final:
            shared = self._of_made_up_rows(task)
            return [
                self._final(each, task, job, *shared.get(each, ())) for each in task.classifiers
            ]
        outcomes = predict_job(task.classifiers, job, self._prepared if task.fast else None)
        return [_part(outcome, task) for outcome in outcomes]

    def _of_made_up_rows(self, task: Task) -> dict[Classifier, tuple[Prediction, Prediction]]:
        """What the fits on all rows say of probes and witnesses, where a grid says it sooner."""
        shares = task.fast and len(task.classifiers) > 1 and task.classifiers[0].family.lazy
        if not (shares and (task.probe_final or task.fingerprint)):
            return {}
        whole = Split(np.arange(1), np.arange(len(self._dataset)))
        more = self._witnesses if task.fingerprint else None
        job = Job(self._dataset, [whole], task.seed, probed=[0], more_probes=more)
        return {
            each.classifier: (said.take(slice(ROWS)), said.take(slice(ROWS, None)))
            for each in predict_job(task.classifiers, job)
            for said in each.probes.values()
        }

    def _final(
        self,
        classifier: Classifier,
        task: Task,
        job: Job,
        probes: Prediction | None = None,
        witnessed: Prediction | None = None,
    ) -> RunPart:
        dataset, outcome, shipped = self._dataset, Outcome(classifier), None
        with watched([outcome]):
            fitted = fit(classifier, dataset, task.seed, task.fast)
            for index in range(len(task.splits)):
                outcome.record(index, fitted, job)
            size = fitted.size
            if task.probe_final and probes is None:
                with sparing_the_run():
                    probes = fitted.prediction(job.probes, task.scored)
            shipped = FinalFit(
                Cost(
                    numbers=size,
                    bytes=size and size * _BYTES_A_NUMBER,
                    latency_ms=_latency(fitted, dataset),
                    operations=fitted.operations,
                ),
                plain(fitted.classifier.choice) or None,
                _certificate(fitted, dataset) if task.certify else None,
                probes,
                fingerprint(fitted, dataset, self._witnesses, witnessed)
                if task.fingerprint
                else None,
                fitted.cut_record,
            )
        return _part(outcome, task, shipped)


def _part(outcome: Outcome, task: Task, shipped: FinalFit | None = None) -> RunPart:
    if outcome.failure is not None:
        return RunPart(seconds=outcome.seconds, failure=outcome.failure)
    said = outcome.pooled() if task.splits else None
    if said is not None and not task.scored:
        said = Prediction(said.labels)
    chosen = list(outcome.chosen.values())
    return RunPart(
        said, chosen, outcome.probes, dict(outcome.warnings), outcome.seconds, shipped=shipped
    )


def _latency(fitted: Fitted, dataset: Dataset) -> float:
    """Milliseconds for one row, preprocessing included. The best of a few: noise only adds."""
    times: list[float] = []
    while len(times) < 2 or (len(times) < 5 and sum(times) < 0.05):
        row = dataset.x[len(times) % len(dataset)][None]
        start = time.perf_counter()
        fitted.predict(row)
        times.append(time.perf_counter() - start)
    return round(1000 * min(times), 4)


def _certificate(fitted: Fitted, dataset: Dataset) -> Certificate | None:
    from bounds.fitting.certify import certify

    return certify(fitted)
