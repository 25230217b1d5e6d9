"""How far a rate varies from fit to fit, beyond the luck of the tested rows.

The first axis of what is measured runs over classifiers.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bounds.stats.arrays import Floats, Ints
from bounds.stats.moments import sums
from bounds.stats.products import Terms, products, squares


@dataclass(frozen=True, eq=False)
class Spread:
    """For each classifier's rate, or each pair's difference. The variances may come out below 0."""

    in_splits: Floats  # the variance between fits, by what the rows of one split share
    on_probes: Floats  # the same, by their rates on the probe rows
    of_a_row: Floats  # the variance of one row's loss between fits, if rows are tested often
    apart: Floats  # if they are not: on what share of probes the shipped fit and another differ
    shift: Floats  # the shipped fit's rate on the probes, less the other fits' mean
    unlike: Floats  # how much more of them it differs on than two of those fits do
    easier: Floats  # the rate on held-out rows, less that of the same fits on the probes
    skew: Floats  # as below, if rows are tested often
    probed: Floats  # the share of the classifiers concerned that met the probes

    def removed(self) -> "Spread":
        """As if all fits were alike, but for what more rows do to them."""
        zero = np.zeros_like(self.shift)
        return replace(self, in_splits=zero, on_probes=zero, of_a_row=zero, apart=zero, unlike=zero)


class Squares(NamedTuple):
    """A variance as a weighted sum of squares, which gives that of a difference too."""

    terms: Terms  # classifiers by terms
    weights: Floats  # by term; a negative one takes luck out


def of_each(parts: Sequence[Squares]) -> Floats:
    """By classifier."""
    return np.asarray(sum(squares(terms, weights) for terms, weights in parts))


def shared(parts: Sequence[Squares], a: Ints, b: Ints) -> Floats:
    """The covariance within each pair."""
    return np.asarray(sum(products(terms, weights, a, b) for terms, weights in parts))


def surprises(losses: Floats, row: Ints, truth: Ints) -> Floats:
    """Each loss less the mean of its row's other trials or, if there are none, of its class."""
    times = np.bincount(row)[row]
    others = (sums(losses, row)[:, row] - losses) / np.maximum(times - 1, 1)
    if times.min() == 1:
        of_class = sums(losses, truth)[:, truth] / np.bincount(truth)[truth]
        others = np.where(times > 1, others, of_class)
    return np.asarray(losses - others)


def of_a_row(surprises: Terms, weights: Floats, times: Ints) -> list[Squares]:
    """The variance of a row's loss, in the mean over rows."""
    return [Squares(surprises, weights * (times - 1) / times**2)]


def skew(surprises: Terms, weights: Floats, times: Ints) -> Floats:
    """Minus the third central moment of a row's loss between fits, in the mean over rows.

    Most fits treat a row as the fit on all other rows would. So where a few are right on a row
    that the rest get wrong, holding rows out has helped them. A share q adds q (1 - q) (1 - 2q).
    """
    unbiased = weights * (times > 2) * (times - 1) ** 2 / (times**2 * np.maximum(times - 2, 1))
    return np.array([-(one * one * one) @ unbiased for one in surprises])


def in_splits(
    surprises: Terms, weights: Floats, split: Ints, unit: Ints | None, total: float = 1.0
) -> list[Squares]:
    """The mean product of two surprises in one split: all that they share is their fit.

    Rows of one `unit` share more, so their products are left out. The rate reaches `total`.
    """
    starts = np.flatnonzero(np.diff(split, prepend=-1))
    in_split = np.add.reduceat(weights, starts)
    in_unit = weights if unit is None else np.bincount(unit, weights)
    pairs = in_split @ in_split - in_unit @ in_unit
    scale = total**2 / pairs if pairs > 1e-12 else 0.0
    together = [np.add.reduceat(one * weights, starts) for one in surprises]
    alone = Squares(surprises, -scale * weights**2)
    if unit is not None:
        by_unit = [np.bincount(unit, one * weights) for one in surprises]
        alone = Squares(by_unit, np.full(len(in_unit), -scale))
    return [Squares(together, np.full(len(starts), scale)), alone]


def deviations(changes: NDArray[np.int8]) -> NDArray[np.signedinteger]:
    """By fit and probe: less the mean over fits, and times their number, so as to stay whole."""
    whole = len(changes) * changes.astype(np.int64) - changes.sum(axis=0)
    return np.asarray(whole, np.min_scalar_type(-2 * len(changes)))


def on_probes(deviations: Terms, weights: Floats) -> list[Squares]:
    """The variance between the fits' rates on the probes, less the luck of the probes."""
    fits = len(deviations[0])
    scale = 1 / max(fits - 1, 1) / fits**2
    return [
        Squares([one @ weights for one in deviations], np.full(fits, scale)),
        Squares([one.ravel() for one in deviations], np.tile(-scale * weights**2, fits)),
    ]


def apart(changes: Terms, weights: Floats) -> list[Squares]:
    """The share of probes that just one of two fits gets wrong, in the mean over fits."""
    fits = len(changes[0])
    return [Squares([one.ravel() for one in changes], np.tile(weights / fits, fits))]


def unlike(changes: NDArray[np.int8]) -> Floats:
    """By probe: how often the shipped fit and another differ, less how often two others do.

    Of one more fit like the rest, it is 0 on average.
    """
    among_others = changes.var(axis=0, ddof=1) if len(changes) > 1 else 0.0
    return np.asarray(np.abs(changes).mean(axis=0) - 2 * among_others)
