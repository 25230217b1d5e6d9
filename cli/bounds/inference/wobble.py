"""How far a metric such as the AUC differs from fit to fit, told by the trials' influences."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bounds.inference.refits import Probed
from bounds.inference.trials import Trials
from bounds.metrics.of_scores import OfScores
from bounds.metrics.prediction import Prediction
from bounds.metrics.statistic import Influence, Statistic, Truth
from bounds.stats import spread
from bounds.stats.arrays import Floats, Ints, Mask
from bounds.stats.limits import Limits, ratio
from bounds.stats.moments import sums
from bounds.stats.ties import Ties

_MOST = 2.0  # times the balanced error that a loss is taken to move


class FitSpread(NamedTuple):
    """The first axis runs over classifiers."""

    variance: Floats  # of the fits' losses
    apart: Floats  # what the rows would add to the variance if two fits were compared on them
    shift: Floats  # the shipped fit's loss on the probe rows, less the other fits' mean
    by_fit: Floats  # classifiers by fits: how each fit stands out, to the same length


def in_splits(found: Influence, truth: Truth, trials: Trials) -> FitSpread:
    """Less what the other fits lead one to expect, two trials of a split share only its fit."""
    assert truth.split is not None
    values = spread.surprises(found.by_trial / truth.weights, trials.row[trials.main], truth.y)
    squares = spread.in_splits(values, truth.weights, truth.split, trials.kin)
    nothing = np.zeros(len(values))
    return FitSpread(spread.of_each(squares), nothing, nothing, np.array(squares[0].terms))


def slopes_of(found: Influence, truth: Truth, wrong: Mask) -> Floats:
    """Classifiers by classes: the loss per rate, as a wrong trial counts beside a right one."""
    classes = truth.classes
    cells = truth.y + classes * (wrong + 2 * np.arange(len(wrong))[:, None])
    total, trials = (
        np.bincount(cells.ravel(), each, 2 * classes * len(wrong)).reshape(-1, 2, classes)
        for each in ((found.by_trial / truth.weights).ravel(), None)
    )
    # One more trial of each kind, at its extreme, since a class may have had none.
    means = (total + np.stack([found.best, found.worst], axis=1)) / (trials + 1)
    return np.asarray(np.maximum(means[:, 1] - means[:, 0], 0) * truth.shares)


def skew(slopes: Floats, trials: Trials, wrong: Mask) -> Floats:
    """By labels, each class at its slope."""
    if not trials.tests_often:
        return np.zeros(len(wrong))
    row, y = trials.row[trials.main], trials.truth[trials.main]
    surprises, times = spread.surprises(wrong.astype(np.float64), row, y), trials.times_tested[row]
    of_each = zip(surprises, ratio(slopes, trials.class_counts), strict=True)
    return np.concatenate([spread.skew([own], weights[y], times) for own, weights in of_each])


def on_probes(slopes: Floats, counts: Ints, probed: Sequence[Probed]) -> FitSpread:
    """Likewise."""
    classes = slopes.shape[1]
    changes, luck, apart, _, _ = map(
        np.array, zip(*(_changes(p, classes) for p in probed), strict=True)
    )
    shifts = (changes @ slopes[:, :, None])[:, :, 0]
    shift, squares = shifts.mean(axis=1), np.square(slopes)
    by_fit = shift[:, None] - shifts
    variance = np.square(by_fit).sum(axis=1) / (by_fit.shape[1] - 1) - (squares * luck).sum(axis=1)
    return FitSpread(variance, (squares * apart) @ ratio(1.0, counts), shift, by_fit)


def by_scores(metric: Statistic, truth: Truth, probed: Probed) -> FitSpread | None:
    """Of one classifier, by the metric itself on the probes, if their scores give it a value."""
    if probed.read is None or (of_probes := _of_probes(truth, probed)) is None:
        return None
    said, count = probed.read(), len(probed.truth)
    fits = [said.take(slice(at, at + count)) for at in range(0, len(said.labels), count)]
    found = metric.influence(of_probes, fits)
    mean = found.loss[1:].mean()
    by_fit, luck = found.loss[1:] - mean, found.by_trial[1:].var(axis=0, ddof=1).sum()
    if metric.ranks and not metric.within_splits:
        # The estimate pools the fits, which mixes their scales and breaks each one's ties.
        mean = _pooled(metric, of_probes, said.take(slice(count, None)))
    return FitSpread(by_fit.var(ddof=1) - luck, np.zeros(()), found.loss[0] - mean, by_fit)


def against_pooled(metric: Statistic, truth: Truth, probed: Probed) -> float:
    """The shipped fit's loss on the probes, less that of the other fits' classes taken together.

    Fits that each give some of the classes pool to a better mean over classes than any one has.
    """
    if (of_probes := _of_probes(truth, probed)) is None:
        return 0.0
    shipped, others = (
        _pooled(metric, of_probes, Prediction(each.ravel().astype(np.int64)))
        for each in (probed.by_shipped, probed.by_fits)
    )
    return shipped - others


def _of_probes(truth: Truth, probed: Probed) -> Truth | None:
    """The probes, weighed to the class shares of the trials, if two classes then count."""
    held = np.bincount(probed.truth, minlength=truth.classes)
    if np.count_nonzero(held * truth.shares) < 2:
        return None
    weights = ratio(truth.shares, held)[probed.truth]
    return Truth(probed.truth, weights / weights.sum(), truth.classes)


def _pooled(metric: Statistic, of_probes: Truth, said: Prediction) -> float:
    """The loss of what fit after fit said of the probes, taken together."""
    fits = len(said.labels) // len(of_probes.y)
    y, weights = np.tile(of_probes.y, fits), np.tile(of_probes.weights / fits, fits)
    return float(metric.influence(Truth(y, weights, of_probes.classes), [said]).loss[0])


def by_labels(loss: Floats, truth: Truth, wrong: Mask, probed: Sequence[Probed]) -> Floats:
    """The balanced error's `shift`, `apart`, `unlike` and `easier`, as parts of the loss.

    Influences tell of small steps only. This serves where the shipped fit is unlike the others.
    """
    held = np.bincount(truth.y, minlength=truth.classes)
    evenly = (held > 0) / np.count_nonzero(held)
    changes, _, apart, unlike, rates = map(
        np.array, zip(*(_changes(p, len(held)) for p in probed), strict=True)
    )
    balanced = wrong @ ratio(evenly, held)[truth.y]
    worth = np.where(balanced > 0, np.minimum(ratio(loss, balanced), _MOST), 1.0)
    shares = [changes.mean(axis=1) @ evenly, apart @ evenly, (unlike @ evenly).clip(0)]
    return np.asarray(np.array([*shares, balanced - rates @ evenly]) * worth)


def of_rankings(metric: OfScores, truth: Truth, said: Sequence[Prediction]) -> Limits:
    """The least loss that a ranking may have, and the variance between fits, by ranks in splits.

    Scores on unlike scales spoil a pooled ranking, and hide that one fit's is another's reverse.
    Fits that give all rows one score show nothing of a fit that does not.
    """
    assert truth.split is not None
    split, tables = truth.split, np.array([each.scores for each in said])
    (codes, weight), rows = metric.averaged(truth), np.bincount(split)
    ranks, variance, tied = np.zeros(tables.shape), np.zeros(len(said)), np.zeros(len(said))
    for code in codes:
        ties, own = Ties(tables[:, :, code], split), truth.y == code
        level = ties.at(np.ones(len(split)))
        ranks[:, :, code] = ((ties.below(level) + level / 2) / ties.in_all(level))[ties.run]
        tied += weight * (level == ties.in_all(level))[ties.run].mean(axis=1)
        ones = np.bincount(split, own, len(rows))
        pairs, fewer = ones * (rows - ones), np.minimum(ones, rows - ones)
        areas = 0.5 + ratio(sums((ranks[:, :, code] - 0.5) * own, split) * rows, pairs)
        shares = ratio(pairs, pairs.sum())
        mean = areas @ shares
        luck = mean * (1 - mean) * (shares @ ratio(1.0, fewer))  # Birnbaum and Klose's bound
        variance += weight * (np.square(areas - mean[:, None]) @ shares - luck)
    least = np.ones(len(said))
    if not metric.within_splits:
        ranked = [Prediction(each.labels, own) for each, own in zip(said, ranks, strict=True)]
        least = metric.influence(truth, ranked).loss
    return np.where(tied > 0.5, 0.0, least), variance


def untied(metric: OfScores, truth: Truth, said: Sequence[Prediction]) -> Floats:
    """The share of pairs that are tied within a split, less that share among all trials.

    Each fit may tie the rows that are new to it, at a score of its own. Probes can be old to all.
    """
    tables, (codes, weight) = np.array([each.scores for each in said]), metric.averaged(truth)

    def tied(code: int, split: Ints | None) -> Floats:
        ties = Ties(tables[:, :, code], split)
        level = ties.at(np.ones(len(truth.y)))
        own, every = ((each[ties.run] - 1).sum(axis=1) for each in (level, ties.in_all(level)))
        return ratio(own, every)

    broken = sum(tied(code, truth.split) - tied(code, None) for code in codes)
    return np.maximum(np.multiply(weight, broken), 0)


@lru_cache(maxsize=1024)  # every metric of a report asks
def _changes(probed: Probed, classes: int) -> tuple[Floats, ...]:
    """By class: the shipped fit's rate less each fit's, its luck, `apart`, `unlike` and `rates`."""
    own = probed.truth[:, None] == np.arange(classes)
    shares, changes = ratio(own, own.sum(axis=0)), probed.changes.astype(np.float64)
    luck = changes.var(axis=0, ddof=1) @ np.square(shares)
    by_probe = np.array([np.abs(changes).mean(axis=0), probed.unlike, probed.rates])
    return changes @ shares, luck, *(by_probe @ shares)
