"""Draw a cell's samples, fit on them, and keep what was predicted and what is true.

The file `shipped` has each sample and its fit on all rows; an estimator's file has the fits on its
splits. The first axis of predictions and truths runs over the cell's classifiers.
"""

import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from sklearn import config_context

from benchmarks.calibration import cache, learners, quick
from benchmarks.calibration.cache import Arrays
from benchmarks.calibration.cell import SEED, Cell
from benchmarks.calibration.quick.job import Answer, Ask, Job, padded
from bounds.data.dataset import Dataset
from bounds.estimators.estimator import Estimator
from bounds.estimators.split import Sample
from bounds.fitting.classifier import Classifier
from bounds.fitting.codes import open_to_chains
from bounds.fitting.probes import probe_rows, probed_splits, stand_ins
from bounds.inference.refits import shows_nothing
from bounds.inference.trials import Outline
from bounds.stats.arrays import Floats, Ints, Mask
from bounds.stats.seeds import generator

BATCH = 100  # samples in one file
_SCORED = 4  # the first classifiers; the baseline has no scores, and the rest only pick a winner


def describe(estimator: Estimator) -> str:
    """Its name, and the settings that are not at their defaults."""
    settings = estimator.model_dump(exclude_defaults=True, exclude={"halvings"})
    return " ".join([estimator.name, *(f"{key}={value}" for key, value in settings.items())])


def path_of(folder: Path, cell: Cell, estimator: Estimator | None, batch: int) -> Path:
    """The file of an estimator's fits, or of the shipped ones."""
    name = "shipped" if estimator is None else cache.slug(describe(estimator))
    return folder / cache.slug(cell.name) / f"{name}-{batch}.npz"


@dataclass(frozen=True)
class Simulation:
    cell: Cell
    data: Path | None  # the folder of the real files
    folder: Path  # of the cache

    def fill(self, estimator: Estimator, batch: int, size: int = BATCH) -> None:
        """Fit what the cache lacks of this batch."""
        for own in (None, estimator):
            if not (path := path_of(self.folder, self.cell, own, batch)).exists():
                cache.keep(
                    path, [self._fitted(own, batch * BATCH + place) for place in range(size)]
                )

    @cached_property
    def table(self) -> Dataset:
        cell = self.cell
        return cell.population.table(cell.units, generator(SEED, cell.name), self.data)

    @property
    def columns(self) -> int:
        """Of one block, which is all that a classifier sees."""
        return len(self.table.columns) // 3

    @cached_property
    def codes(self) -> str | None:
        return open_to_chains(self.table, self.classifiers)

    def unprobed(self, shipped: Arrays) -> Mask:
        """By classifier: whether the product would speak of its fold fits alone in this sample."""
        found = np.zeros(len(self.classifiers), dtype=bool)
        for place in self._with_own_code:
            found[place] = shows_nothing(shipped["probes"][place], shipped["probe scores"][place])
        return found

    @cached_property
    def _with_own_code(self) -> list[int]:
        return [at for at, each in enumerate(self.classifiers[:_SCORED]) if each.has_own_code]

    def outline(self, y: Ints, groups: Ints | None, time: Ints | None) -> Outline:
        """Of a sample."""
        timed = time is not None
        return Outline(y, self.table.classes, groups, timed, columns=self.columns, codes=self.codes)

    @cached_property
    def largest_group(self) -> int:
        return int(np.bincount(self.table.groups).max())

    @cached_property
    def classifiers(self) -> list[Classifier]:
        return learners.classifiers(self.cell.learner, len(self.table.columns), self.cell.units)

    def _fitted(self, estimator: Estimator | None, number: int) -> Arrays:
        rng = generator(SEED, self.cell.name, number)
        rows = self.cell.population.sample(self.table, self.cell.units, rng)
        seed = int(rng.integers(2**31))
        with (
            config_context(assume_finite=True, skip_parameter_validation=True),
            warnings.catch_warnings(action="ignore"),
        ):
            return (
                self._on_splits(estimator, rows, seed) if estimator else self._shipped(rows, seed)
            )

    def _shipped(self, rows: Dataset, seed: int) -> Arrays:
        probes, table, one = probe_rows(rows, seed), self.table, np.zeros(1, dtype=np.int64)
        asks = [Ask(one, probes.x[None]), Ask(one, table.x[None])]
        found = quick.answers(self.classifiers, Job(rows, [np.arange(len(rows))], asks, seed))
        related = {"groups": rows.groups, "time": rows.time}
        return {
            "seed": np.array(seed),
            "y": self._codes(rows.y),
            **{name: own.astype(np.int32) for name, own in related.items() if own is not None},
            "parents": probes.parents.astype(np.int32),
            "probes": self._codes([on_probes.labels[0] for on_probes, _ in found]),
            "probe scores": self._on_probes([on_probes for on_probes, _ in found]),
            "population": table.counts,
            **self._confusion([on_table.labels[0] for _, on_table in found]),
            "auc, average precision, brier": np.array(
                [true_ranking(e.scores, table.y, rows.counts > 0) for _, e in found[:_SCORED]]
            ),
        }

    def _on_splits(self, estimator: Estimator, rows: Dataset, seed: int) -> Arrays:
        sample = Sample(rows.y, rows.classes, rows.groups, rows.time)
        splits = estimator.splits(sample, seed)
        trains = [split.training_rows(len(rows)) for split in splits]
        distinct = {train.tobytes(): train for train in trains}
        places = {key: place for place, key in enumerate(distinct)}
        fits = np.array([places[train.tobytes()] for train in trains])
        roles = np.array([split.role for split in splits])
        # Splits of one role are neighbours, and test about equally many rows.
        runs = np.split(np.arange(len(splits)), np.flatnonzero(roles[1:] != roles[:-1]) + 1)
        tested, real = zip(*(padded([splits[i].test for i in run]) for run in runs), strict=True)
        asks = [Ask(fits[run], rows.x[own]) for run, own in zip(runs, tested, strict=True)]
        # Each fit predicts its own slice of the population, so together they err as on average.
        main = fits[roles == "main"]
        asks.append(Ask(main, self._slices(len(main))))
        # Stand-ins are the first folds of the cell's repeated cv, whose file has their probes.
        probes = estimator.traits.resamples and not stand_ins(splits, sample, seed)
        if probed := probes and probed_splits(splits):
            x = probe_rows(rows, seed).x
            asks.append(Ask(fits[probed], np.broadcast_to(x, (len(probed), *x.shape))))
        found = quick.answers(self.classifiers, Job(rows, list(distinct.values()), asks, seed))
        on_slices = [each[len(runs)].labels.T.ravel()[self._places] for each in found]
        on_probes = probed and {
            "probes": self._codes([each[-1].labels for each in found]),
            "probe scores": self._on_probes([each[-1] for each in found]),
        }
        return {
            "predicted": self._codes(
                [
                    np.concatenate([a.labels[m] for a, m in zip(own, real, strict=False)])
                    for own in found
                ]
            ),
            "scores": np.array([self._scores(own[0], real[0]) for own in found[:_SCORED]]),
            **(on_probes or {}),
            **self._confusion(on_slices),
        }

    def _slices(self, count: int) -> Floats:
        rows = len(self.table)
        if count not in self._sliced:
            places = np.resize(self._order, count * -(-rows // count))
            self._sliced[count] = self.table.x[places.reshape(-1, count).T]
        return self._sliced[count]

    @cached_property
    def _order(self) -> Ints:
        """In which the population's rows are dealt to the slices."""
        rows = np.arange(len(self.table))
        return generator(SEED, "slices").permutation(rows) if self.cell.periodic else rows

    @cached_property
    def _places(self) -> Ints:
        """Of each row in that order."""
        return self._order.argsort()

    @cached_property
    def _sliced(self) -> dict[int, Floats]:
        return {}

    def _codes(self, labels: list[Ints] | Ints) -> Ints:
        return np.array(labels, dtype=np.min_scalar_type(len(self.table.classes)))

    def _confusion(self, labels: list[Ints]) -> Arrays:
        """On the population, by class: the rows got right, and the rows given that class."""
        y, classes = self.table.y, len(self.table.classes)
        typical = {}
        if getattr(self.cell.population, "odd", 0):
            kept = self.cell.population.typical(self.table)
            right = [np.bincount(y[kept], (own == y)[kept], classes) for own in labels]
            typical = {"typical error": 1 - right / np.bincount(y[kept])}
        return typical | {
            "right": np.array([np.bincount(y, own == y, classes) for own in labels], np.int32),
            "given": np.array([np.bincount(own, minlength=classes) for own in labels], np.int32),
        }

    def _on_probes(self, answers: list[Answer]) -> Floats:
        """Classifiers by classes by the probes of fit after fit."""
        every = np.ones(answers[0].labels.shape, dtype=bool)
        return np.array([self._scores(each, every) for each in answers[:_SCORED]])

    def _scores(self, answer: Answer, real: np.ndarray) -> Floats:
        """Classes by main trials, NaN if there are none. Of two classes, the second's alone."""
        classes = len(self.table.classes)
        kept = 1 if classes == 2 else classes if classes <= 10 else 0
        if answer.scores is None or not kept:
            return np.full((kept, real.sum()), np.nan)
        return answer.scores.swapaxes(0, 1)[-kept:, real].astype(
            np.float64
        )  # fewer bits tie the surest


def true_ranking(scores: Floats | None, y: Ints, known: Mask | None = None) -> Floats:
    """AUC, average precision and Brier score, of the second of two classes or averaged over more.

    The first two are averaged over the `known` classes. Decision values have no Brier score.
    """
    if scores is None:
        return np.full(3, np.nan)
    (scores,), found = scores, []
    for code in range(len(scores) == 2, len(scores)):
        own, positive = scores[code], y == code
        values, first, hits = np.unique(
            np.sort(own[positive]), return_index=True, return_counts=True
        )
        others, total = np.sort(own[~positive]), positive.sum()
        below, up_to = others.searchsorted(values), others.searchsorted(values, "right")
        precision = (total - first) / (total - first + len(others) - below)
        brier = np.mean((own - positive) ** 2) if scores.min() >= 0 else np.nan
        found.append(
            [hits @ (below + up_to) / 2 / total / len(others), hits @ precision / total, brier]
        )
    found = np.array(found)
    ranked = found if known is None or len(found) == 1 else found[known]
    return np.append(ranked[:, :2].mean(axis=0), found[:, 2].mean())
