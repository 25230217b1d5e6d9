"""The predictions of a cell's samples, with the true value of every metric."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np
from sklearn import config_context

from benchmarks.calibration import cache, quick
from benchmarks.calibration.cache import Arrays
from benchmarks.calibration.cell import SEED
from benchmarks.calibration.fits import BATCH, Simulation, path_of, true_ranking
from benchmarks.calibration.learners import BASELINE
from benchmarks.calibration.quick.job import Ask, Job
from bounds.data.dataset import Dataset
from bounds.estimators.estimator import Estimator
from bounds.estimators.split import Sample
from bounds.estimators.traits import FoldFits
from bounds.fitting.probes import stand_ins
from bounds.inference.refits import Probed
from bounds.inference.trials import Outline, Trials
from bounds.metrics.prediction import Prediction
from bounds.stats.arrays import Floats, Ints, Mask
from bounds.stats.seeds import generator

RANKING = "auc, average precision, brier"
_FITS = 5  # in a batch of test sets, unless they are slow to judge


@dataclass(frozen=True, eq=False)
class Tested:
    """The first five classifiers of a cell, in one sample or in several with the same trials."""

    trials: Trials
    said: list[Prediction]
    probed: list[Probed | FoldFits]
    truth: dict[str, Floats]  # by metric: the value of each classifier's shipped fit
    of_fold_fits: dict[str, Floats]  # likewise, where it is known
    shares: Floats  # of the classes in the population


def resampled(
    simulation: Simulation, planned: Estimator, estimator: Estimator, batch: int
) -> Iterator[Tested]:
    """From the cached fits of `planned`, of which `estimator` may be the first shuffle alone."""
    path = partial(path_of, simulation.folder, simulation.cell, batch=batch)
    names = ("seed", "y", "groups", "time", "parents", "probes", "population", "right", "given")
    samples = cache.load(path(None), *names, RANKING, "probe scores")
    fitted = cache.load(
        path(planned), "predicted", "scores", "probes", "probe scores", "right", "given"
    )
    folds = cache.load(path(simulation.cell.estimators[0]), "probes", "probe scores")
    for sample, fits, stand_in in zip(samples, fitted, folds, strict=True):
        y, groups, time = (
            sample[name].astype(np.int64) if name in sample else None
            for name in ("y", "groups", "time")
        )
        population, seed = sample["population"], int(sample["seed"])
        classes = tuple(map(str, range(len(population))))
        rows = Sample(y, classes, groups, time)
        main = [each for each in planned.splits(rows, seed) if each.role == "main"]
        on_probes = stand_in if stand_ins(main, rows, seed) else fits
        if estimator != planned:
            main = [each for each in main if each.repeat == 0]
        outline = simulation.outline(y, groups, time)
        trials = Trials.from_splits(estimator.name, estimator.model_dump(), main, outline)
        count, of_probes = len(trials.row), y[sample["parents"][:, 0]]
        probabilities = ~np.isnan(sample[RANKING][:, 2])
        said = [
            _prediction(fits["predicted"][at, :count], fits["scores"][at][:, :count], is_chance)
            for at, is_chance in enumerate(probabilities)
        ]
        by_probe = np.concatenate([sample["probe scores"], on_probes["probe scores"]], axis=-1)
        on_all = (
            _prediction(np.zeros(own.shape[-1]), own, is_chance)
            for own, is_chance in zip(by_probe, probabilities, strict=True)
        )
        reads = [None if e.scores is None else partial(e.take, slice(None)) for e in on_all] + [
            None
        ]
        # What the baseline's fits do on the whole population is known, so it needs no slices.
        guessed = fits["predicted"][BASELINE, :count][np.diff(trials.split, prepend=-1) > 0]
        shares = np.bincount(guessed, minlength=len(classes)) / len(guessed)
        confusion = {name: fits[name].astype(float) for name in ("right", "given")}
        confusion["right"][BASELINE] = shares * population
        confusion["given"][BASELINE] = shares * population.sum()
        known = np.bincount(y, minlength=len(classes)) > 0  # a mean is over the data's classes
        unprobed, of_folds = simulation.unprobed(sample), _of_labels(confusion, population, known)
        truth = _of_labels(sample, population, known) | _of_scores(sample[RANKING])
        yield Tested(
            trials,
            [*said, Prediction(fits["predicted"][BASELINE, :count].astype(np.int64))],
            [
                "unprobed_fits"
                if unprobed[at]
                else Probed(
                    truth=of_probes,
                    by_fits=on_probes["probes"][at],
                    by_shipped=sample["probes"][at],
                    read=reads[at],
                )
                for at in range(BASELINE + 1)
            ],
            {
                name: np.where(unprobed[: len(own)], of_folds.get(name, np.nan), own)
                for name, own in truth.items()
            },
            of_folds,
            population / population.sum(),
        )


def on_test_sets(simulation: Simulation, estimator: Estimator, batch: int) -> Iterator[Tested]:
    """A test set judges one given fit, so each fit meets many, of the size that a holdout has.

    Sets with equally many rows of each class are judged together, which takes far less time.
    """
    cell, table, alike = simulation.cell, simulation.table, defaultdict(list)
    table = replace(table, row_numbers=np.arange(len(table)))
    for fit in range(1 if table.groups is not None or cell.slow else _FITS):
        rng = generator(SEED, f"test sets of {cell.name}", batch, fit)
        said, truth = _fit(simulation, cell.population.sample(table, cell.units, rng), fit)
        for number in range(BATCH):
            rows = cell.population.sample(table, cell.units, rng)
            sample = Sample(rows.y, rows.classes, rows.groups)
            (split,) = estimator.splits(sample, int(rng.integers(2**31)))
            split = replace(split, test=split.test[rows.y[split.test].argsort(kind="stable")])
            kind = rows.y[split.test].tobytes() if rows.groups is None else (fit, number)
            own = [each.take(rows.row_numbers[split.test]) for each in said]
            alike[kind].append((Outline(rows.y, rows.classes, rows.groups), split, own, truth))
    for sets in alike.values():
        outlines, splits, own, truths = zip(*sets, strict=True)
        trials = Trials.from_splits(estimator.name, estimator.model_dump(), splits[:1], outlines[0])
        every = list(chain.from_iterable(own))
        truth = {name: np.concatenate([each[name] for each in truths]) for name in truths[0]}
        yield Tested(
            trials, every, ["fold_fits"] * len(every), truth, {}, table.counts / len(table)
        )


def _fit(
    simulation: Simulation, rows: Dataset, seed: int
) -> tuple[list[Prediction], dict[str, Floats]]:
    """What each classifier, fitted on these rows, says of the population, and how well."""
    table, classes = simulation.table, len(rows.classes)
    job = Job(rows, [np.arange(len(rows))], [Ask(np.zeros(1, np.int64), table.x[None])], seed)
    with config_context(assume_finite=True), warnings.catch_warnings(action="ignore"):
        found = [own for (own,) in quick.answers(simulation.classifiers[: BASELINE + 1], job)]
    labels = [each.labels[0] for each in found]
    confusion = {
        "right": np.array([np.bincount(table.y, own == table.y, classes) for own in labels]),
        "given": np.array([np.bincount(own, minlength=classes) for own in labels]),
    }
    ranking = np.array([true_ranking(each.scores, table.y) for each in found[:BASELINE]])
    said = [
        Prediction(labels[at])
        if at == BASELINE or own.scores is None
        else Prediction(labels[at], own.scores[0].T, not np.isnan(ranking[at, 2]))
        for at, own in enumerate(found)
    ]
    return said, _of_labels(confusion, table.counts) | _of_scores(ranking)


def _prediction(labels: Ints, scores: Floats, probabilities: bool) -> Prediction:
    """The cache keeps only the second's scores of two classes."""
    labels, scores = labels.astype(np.int64), scores.astype(np.float64)
    if not len(scores) or np.isnan(scores).any():
        return Prediction(labels)
    if len(scores) == 1:
        scores = np.vstack([probabilities - scores, scores])
    return Prediction(labels, scores.T, bool(probabilities))


def _of_scores(ranking: Floats) -> dict[str, Floats]:
    """The baseline's place is left open."""
    values = np.vstack([ranking, np.full(3, np.nan)]).T
    return dict(zip(("auc", "average_precision", "brier"), values, strict=True))


def _of_labels(
    confusion: Arrays, population: Ints, known: Mask | slice = slice(None)
) -> dict[str, Floats]:
    """By the textbook's formulas, not the product's. Of two classes, the second is positive."""
    right, given = (confusion[name][: BASELINE + 1].astype(float) for name in ("right", "given"))
    rows, actual = float(population.sum()), population.astype(float)
    with np.errstate(divide="ignore", invalid="ignore"):
        f1, precision = 2 * right / (given + actual), right / given
        spreads = (rows**2 - np.square(given).sum(axis=1)) * (rows**2 - actual @ actual)
        mcc = (right.sum(axis=1) * rows - given @ actual) / np.sqrt(spreads)
    return {
        "f1": f1[:, 1] if len(actual) == 2 else f1[:, known].mean(axis=1),
        "mcc": np.where(spreads > 0, mcc, np.nan),
        "ppv": precision[:, 1],
        "npv": precision[:, 0],
    }
