"""Whether statements about the levels of a subgroup column hold, where the truth is known.

It rewrites the list of what held, by which the product calls such a statement calibrated.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, is_dataclass, replace
from functools import cached_property
from itertools import product
from math import comb
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import special

from benchmarks.calibration import cache, quick
from benchmarks.calibration.learners import CART, LDA, NN1, NN7, STUMP
from benchmarks.calibration.populations import dataset, draw
from benchmarks.calibration.quick.job import Ask, Job, padded
from bounds.estimators.cv import CrossValidation
from bounds.estimators.split import Sample, Split
from bounds.fitting.probes import probe_rows, probed_splits
from bounds.inference import basis, study
from bounds.inference.evidence import Pairs
from bounds.inference.losses import Losses
from bounds.inference.methods.table import DIFFERENCES, INTERVALS, choose
from bounds.inference.refits import probed_in
from bounds.inference.statements import obstacle
from bounds.inference.subgroups import too_small
from bounds.inference.trials import Outline, Trials
from bounds.inference.views import among
from bounds.metrics.metric import Costs, Stakes
from bounds.metrics.prediction import Prediction
from bounds.metrics.statistic import Statistic
from bounds.metrics.table import METRICS, metric_for
from bounds.stats import gaps
from bounds.stats.holm import holm
from bounds.stats.seeds import generator
from bounds.store.probes import ProbePredictions

LEARNERS = (LDA, NN1, NN7, CART, STUMP)
_A, _B = np.array([0, 1, 2, 3, 4]), np.array([3, 2, 0, 4, 0])  # the pairs that are compared
_TABLE, _COLUMNS = 3000, 4
_STAKES = Stakes(positive=1, costs=Costs(miss=5, false_alarm=1))
_EVERY = [
    metric_for(_STAKES, name) for name, m in METRICS.items() if m.counts_mistakes and not m.word_for
]


@dataclass(frozen=True)
class Cell:
    """Rows are standard normal about the mean of their level and class."""

    name: str
    units: int
    shares: tuple[float, ...]  # of the levels
    means: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]  # of level, class and noise
    classes: tuple[tuple[float, ...], ...] = ((0.5, 0.5),)  # their shares, by level
    alike: bool = False  # the levels are dealt at random, so they are truly equal
    groups: str | None = None  # "within" one level, or "across" levels
    stratify: bool = False

    @cached_property
    def population(self):
        rng = generator(0, self.name)
        groups = np.sort(rng.integers(_TABLE // 4, size=_TABLE))
        groups = np.unique(groups, return_inverse=True)[1] if self.groups else None
        level = rng.choice(len(self.shares), _TABLE, p=self.shares)
        level = level[groups] if self.groups == "within" else level
        ends = np.cumsum(self.classes, axis=1)[level % len(self.classes)]
        y = (rng.random((_TABLE, 1)) > ends[:, :-1]).sum(axis=1)
        noise = rng.normal(size=(_TABLE, _COLUMNS))
        if self.groups:
            noise = (noise + rng.normal(size=noise.shape)[groups]) / np.sqrt(2)
        return dataset(noise + self.means(level, y, noise), y, ends.shape[1], groups), level

    @cached_property
    def metrics(self):
        return [each for each in _EVERY if not each.lacks(len(self.classes[0]))]

    @cached_property
    def rates(self):
        return [each for each in self.metrics if not isinstance(each, Statistic)]


def _apart(*distances):
    return lambda level, y, _: np.outer(np.take(distances, level) * (y - 0.5), np.ones(4) / 2)


def _own_column(level, y, _):
    return 2.5 * (y - 0.5)[:, None] * np.eye(_COLUMNS)[level]


def _own_region(level, y, noise):
    return _own_column(level, y, noise) + 4 * np.outer(level, np.eye(_COLUMNS)[-1])


def _xor(level, y, noise):
    means, side = np.zeros_like(noise), 2 * level - 1
    means[:, 0], means[:, 1] = 1.5 * side, 1.5 * side * (2 * y - 1)
    return means


def _corners(level, y, _):
    return np.take((2.2, 1.0), level)[:, None] * np.eye(_COLUMNS)[y]


CELLS = (
    Cell("equal levels", 120, (0.5, 0.3, 0.2), _apart(2, 2, 2), alike=True, stratify=True),
    Cell("a small hard level", 100, (0.75, 0.25), _apart(4, 1)),
    Cell("a reversed level", 200, (0.8, 0.2), _apart(3, -2), stratify=True),
    Cell("each level has its own column", 400, (0.5, 0.5), _own_column),
    Cell("and its own region", 150, (0.75, 0.25), _own_region),
    Cell("XOR of level and column", 150, (0.5, 0.5), _xor),
    Cell("unlike prevalence", 250, (0.5, 0.5), _apart(2, 2), ((0.5, 0.5), (0.87, 0.13))),
    Cell("three classes", 150, (0.65, 0.35), _corners, ((0.4, 0.3, 0.3),)),
    Cell("groups within levels", 50, (0.6, 0.4), _apart(3, 1.5), groups="within"),
    Cell("groups across levels", 40, (0.5, 0.5), _own_column, groups="across"),
)


def _drawn(cell: Cell, number: int, purpose: str):
    """A sample, each row's level, and a seed."""
    (table, levels), rng = cell.population, generator(1, f"{cell.name} {purpose}", number)
    rows = draw(table, cell.units, rng)
    dealt = rng.choice(len(cell.shares), len(rows), p=cell.shares)
    return rows, dealt if cell.alike else levels[rows.row_numbers], int(rng.integers(2**31))


def _splits(cell: Cell, rows, seed: int) -> list[Split]:
    estimator = CrossValidation(repeats=5, stratify=cell.stratify)
    return estimator.splits(Sample(rows.y, rows.classes, rows.groups), seed)


def fitted(cell: Cell, number: int) -> cache.Arrays:
    """What the fits on one sample predict, and the true losses of that on all its rows."""
    (table, levels), (rows, _, seed) = cell.population, _drawn(cell, number, "fit")
    splits, probes = _splits(cell, rows, seed), probe_rows(rows, seed)
    trains = [*(split.training_rows(len(rows)) for split in splits), np.arange(len(rows))]
    tested, real = padded([split.test for split in splits])
    probed = np.array([*probed_splits(splits), len(splits)])
    asks = [
        Ask(np.arange(len(splits)), rows.x[tested]),
        Ask(probed, np.broadcast_to(probes.x, (len(probed), *probes.x.shape))),
        # Each fit predicts its own slice of the population, so together they err as on average.
        *(Ask(np.arange(fits), table.x.reshape(fits, -1, _COLUMNS)) for fits in (50, 10)),
        Ask(probed[-1:], table.x[None]),
    ]
    classifiers = [learner.on(tuple(range(_COLUMNS))) for learner in LEARNERS]
    found = quick.answers(classifiers, Job(rows, trains, asks, seed))
    shipped = [Prediction(each.labels[0], each.scores[0].T, True) for *_, each in found]
    fresh = _drawn(cell, number, "test")[0].row_numbers
    masks = [levels >= 0] if cell.alike else [levels == at for at in range(len(cell.shares))]
    of_folds = [[each[ask].labels.ravel() for each in found] for ask in (2, 3)]
    return {
        "fold truth": np.array(
            [
                [_truths(cell.rates, table.y[m], [Prediction(e[m]) for e in own]) for m in masks]
                for own in of_folds
            ]
        ),
        "labels": np.array([each.labels[real] for each, *_ in found], np.int8),
        "scores": np.array([each.scores.swapaxes(1, 2)[real] for each, *_ in found]),
        "parents": probes.parents,
        "probes": np.array([each.labels for _, each, *_ in found], np.int8),
        "probe scores": np.array([each.scores.swapaxes(1, 2) for _, each, *_ in found]),
        "test labels": np.array([each.labels[fresh] for each in shipped], np.int8),
        "test scores": np.array([each.scores[fresh] for each in shipped]),
        "truth": np.array(
            [_truths(cell.metrics, table.y[m], [e.take(m) for e in shipped]) for m in masks]
        ),
    }


def _truths(metrics, y, said: list[Prediction]):
    """Metrics by learners, on a scale from 0 to 1."""
    counts = np.bincount(y)

    def losses(metric):
        if isinstance(metric, Statistic):
            return metric.influence(metric.weighed(y, np.ones(len(y)), len(counts)), said).loss
        return np.array([metric.loss(y, each, len(counts)) for each in said])

    return [losses(metric) / metric.greatest_loss(counts) for metric in metrics]


def _losses(kind, settings, splits, rows, labels, scores) -> Losses:
    outline = Outline(
        rows.y, rows.classes, rows.groups, fitted_classes=tuple(set(rows.y)), columns=_COLUMNS
    )
    trials = Trials.from_splits(kind, settings, splits, outline)
    labels, scores = labels[:, : len(trials.row)].astype(np.int64), scores[:, : len(trials.row)]
    reads = [lambda own=own: Prediction(*own, True) for own in zip(labels, scores, strict=True)]
    return Losses.from_predictions(trials, [each.name for each in LEARNERS], labels, reads)


def _schemes(cell: Cell, number: int, fits: cache.Arrays) -> Iterator[tuple]:
    """Losses, each row's level, the metrics that are tried, and their truths by level."""
    rows, levels, seed = _drawn(cell, number, "fit")
    splits, probes = _splits(cell, rows, seed), fits["probes"].astype(np.int64)
    known = np.ones(len(LEARNERS), dtype=bool)
    shipped_first = (np.roll(each, 1, axis=1) for each in (probes, fits["probe scores"]))
    said = [Prediction(a.ravel(), np.vstack(b), True) for a, b in zip(*shipped_first, strict=True)]
    reads = [lambda own=own: own for own in said]
    met = ProbePredictions(
        fits["parents"], np.arange(10), probes[:, :-1], probes[:, -1], known, ~known, reads
    )
    repeated, single = (
        _losses("cv", {"stratify": cell.stratify}, own, rows, fits["labels"], fits["scores"])
        for own in (splits, splits[:10])
    )
    probed, truth = probed_in(met, rows.y), fits["truth"]
    of_rates = truth[:, [cell.metrics.index(each) for each in cell.rates]]
    yield repeated.with_probes(probed), levels, cell.metrics, truth
    yield single.with_probes(probed), levels, cell.rates, of_rates
    # As for another tool's predictions, which have no probes.
    for losses, of_folds in zip((repeated, single), fits["fold truth"], strict=True):
        yield losses.with_probes(["fold_fits"] * len(LEARNERS)), levels, cell.rates, of_folds
    rows, levels, _ = _drawn(cell, number, "test")
    whole = [Split(test=np.arange(len(rows)), train=np.arange(1))]
    tested = _losses("test", {}, whole, rows, fits["test labels"], fits["test scores"])
    yield tested, levels, cell.metrics, truth


def _stacked(values: list):
    """Many samples' evidence as one, so that a formula is called once. Their groups differ."""
    first = values[0]
    if isinstance(first, np.ndarray):
        if first.ndim == 2 and len(widths := {each.shape[1] for each in values}) > 1:
            values = [np.pad(each, ((0, 0), (0, max(widths) - each.shape[1]))) for each in values]
        return np.concatenate(values)
    if not is_dataclass(first):
        return first
    names = first.__dataclass_fields__
    return replace(first, **{n: _stacked([getattr(each, n) for each in values]) for n in names})


class Tally(defaultdict):
    """By key, confidence and place: the statements that failed, and those that were made."""

    def __init__(self) -> None:
        super().__init__(lambda: np.zeros(2, dtype=np.int64))

    def add(self, key: str, confidence: float, where: str, failed, made) -> None:
        """The last axis runs over the learners."""
        counts = np.array([(failed & made).sum(axis=0), made.sum(axis=0)])
        for learner, own in zip(LEARNERS, counts.T, strict=True):
            self[key, confidence, f"{learner.name}, {where}"] += own


class Seen(NamedTuple):
    """One metric under one scheme in many samples."""

    metric: str
    keys: dict[str, str]  # by use
    methods: tuple[str, str]  # of intervals and of differences
    truth: np.ndarray  # levels by samples by learners
    by_level: dict[int, tuple[list[int], Pairs]]  # the samples in which it can be judged


def observed(cell: Cell, samples: list[cache.Arrays], wanted=_EVERY) -> list[Seen]:
    """But for the levels in which the product withdraws the basis anyhow."""
    found, parts = {}, defaultdict(list)
    shape = (len(cell.shares), len(samples), len(LEARNERS))
    for number, fits in enumerate(samples):
        for scheme, (losses, levels, metrics, truth) in enumerate(_schemes(cell, number, fits)):
            for level in np.unique(levels):
                plain = among(losses, levels == level)
                for at, own in enumerate(map(plain.by, metrics)):
                    if own.metric not in wanted or obstacle(own) or too_small(own):
                        continue
                    if (form := (scheme, at)) not in found:
                        found[form] = _blank(own, np.full(shape, np.nan))
                    if not basis.beyond_any_method(own):
                        found[form].truth[:, number] = truth[:, at]
                        parts[form, level].append((number, own.pairs(_A, _B)))
    for (form, level), own in parts.items():
        numbers, pairs = [number for number, _ in own], _stacked([each for _, each in own])
        first = np.repeat(np.arange(len(own)) * len(LEARNERS), len(_A))
        found[form].by_level[level] = numbers, replace(pairs, a=pairs.a + first, b=pairs.b + first)
    return list(found.values())


def _blank(losses: Losses, truth: np.ndarray) -> Seen:
    interval, difference = (choose(table, losses)[0].name for table in (INTERVALS, DIFFERENCES))
    uses = {"gap": interval}
    if not losses.trials.design.one_fit:  # else the calibration study has measured them
        uses |= dict.fromkeys(("interval", "limit"), interval)
        uses |= dict.fromkeys(("difference", "difference_limit"), difference)
    keys = {
        use: key for use, name in uses.items() for key in study.subgroup_keys(losses, use, name)
    }
    return Seen(losses.metric.name, keys, (interval, difference), truth, {})


def judge(cell: Cell, seen: Seen, tally: Tally) -> None:
    interval, difference = INTERVALS[seen.methods[0]], DIFFERENCES[seen.methods[1]]
    truth, name = seen.truth, f"{cell.name}: {seen.metric}"
    ways, count = sorted({1, comb(len(cell.shares), 2)}), len(LEARNERS)
    value = np.full(truth.shape, np.nan)
    ends = {each: np.full((2, *truth.shape), np.nan) for each in product(study.LEVELS, ways)}
    for level, (numbers, pairs) in seen.by_level.items():
        value[level, numbers] = pairs.evidence.estimate.reshape(-1, count)
        for (confidence, way), own in ends.items():
            limits = interval.compute(pairs.evidence, (1 - confidence) / 2 / way)
            own[:, level, numbers] = np.reshape(limits, (2, -1, count))
        if "interval" not in seen.keys:
            continue
        true = np.where(np.isnan(value[level, numbers]), np.nan, truth[level, numbers])
        for both, alone, method, evidence, target in (
            ("interval", "limit", interval, pairs.evidence, true),
            ("difference", "difference_limit", difference, pairs, true[:, _A] - true[:, _B]),
        ):
            where, made = f"{name}, level {level + 1}", np.isfinite(target)
            for confidence in study.LEVELS:
                below, above = _outside(method.compute(evidence, (1 - confidence) / 2), target)
                tally.add(seen.keys[both], confidence, where, below | above, made)
                limits = (method.one_sided or method.compute)(evidence, 1 - confidence)
                for end, failed in zip(("lower", "upper"), _outside(limits, target), strict=True):
                    tally.add(seen.keys[alone], confidence, f"{where}, {end}", failed, made)
    judged, true_gaps = np.isfinite(value + truth).sum(axis=0), truth[:, None] - truth
    for confidence in study.LEVELS:
        low, high = np.where(judged > 2, ends[confidence, ways[-1]], ends[confidence, 1])
        least, _ = gaps.between(value, low, high, cell.groups != "across")
        for use, failed in (
            ("gap", least > true_gaps + 1e-9),
            ("alarm", (least > 0) & (true_gaps <= 0)),
        ):
            key = seen.keys["gap"].replace(" gap ", f" {use} ")
            tally.add(key, confidence, name, failed.any(axis=(0, 1)), judged > 1)


def _outside(limits, truth):
    low, high = np.reshape(limits, (2, *truth.shape))
    return truth < low - 1e-9, truth > high + 1e-9


def held(tally: Tally) -> dict[str, bool]:
    """The study's rule: no cell and learner, at its worst, is significantly short (Holm, 5%)."""
    p = defaultdict(dict)
    for (key, confidence, place), (failed, made) in tally.items():
        if made:
            own, cell = p[key, confidence], place.partition(":")[0]
            own[cell] = min(own.get(cell, 1), special.bdtrc(failed - 1, made, 1 - confidence))
    short = {key for (key, _), own in p.items() if holm(np.array([*own.values()])).min() <= 0.05}
    return {key: key not in short for key, _ in sorted(p)}


def table(tally: Tally) -> Iterator[str]:
    """At 95%, by scheme and use, of what held. A place with under 100 statements is not quoted."""
    verdicts, shares, missed = held(tally), defaultdict(list), defaultdict(list)
    for key, holds in verdicts.items():
        scheme, units, form, use, _ = key.split()
        missed[scheme, use] += [] if holds else [f"{form}{' in groups' * (units == 'groups')}"]
    for (key, confidence, _), (failed, made) in tally.items():
        scheme, _, _, use, _ = key.split()
        if confidence == 0.95 and made >= 100:
            shares[scheme, use, verdicts[key]].append(failed / made)
    yield "| scheme | statement | wrong: mean | worst | missed its level | their worst |"
    yield "|---|---|---|---|---|---|"
    for (scheme, use), names in sorted(missed.items()):
        good, bad = shares[scheme, use, True], shares[scheme, use, False]
        figures = f"{np.mean(good):.1%} | {max(good):.1%}" if good else "- | -"
        worst = f"{max(bad):.1%}" if bad else "-"
        yield f"| {scheme} | {use} | {figures} | {', '.join(names) or '-'} | {worst} |"


_KEPT = (
    "labels",
    "scores",
    "parents",
    "probes",
    "probe scores",
    "test labels",
    "test scores",
    "truth",
    "fold truth",
)


def samples_of(cell: Cell, count: int, folder: Path) -> list[cache.Arrays]:
    if not (path := folder / f"{cache.slug(cell.name)}-{count}.npz").exists():
        cache.keep(path, [fitted(cell, number) for number in range(count)])
    return cache.load(path, *_KEPT)


def publish(tally: Tally) -> None:
    keys = [key for key, holds in held(tally).items() if holds and " alarm " not in key]
    study.SUBGROUPS_PATH.write_text(json.dumps(keys, indent=0) + "\n")
    print(*table(tally), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=150)
    parser.add_argument("--cache", type=Path, default=Path("build/subgroups"))
    given, tally = parser.parse_args(), Tally()
    for cell in CELLS:
        for seen in observed(cell, samples_of(cell, given.samples, given.cache)):
            judge(cell, seen, tally)
    publish(tally)


if __name__ == "__main__":
    main()
