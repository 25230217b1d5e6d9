"""How far the rows that a tested fit lacked may move a rate, beyond what the probes show.

The constants come from the study in docs/evidence.md.
"""

from typing import NamedTuple

import numpy as np

from bounds.inference.evidence import Evidence, Pairs
from bounds.stats.arrays import Floats
from bounds.stats.limits import Limits, clipped, ratio
from bounds.stats.moments import Moments
from bounds.stats.spread import Spread

# The share of its tail that a limit gets alone, since the other end does not make up for a bias.
# One that allows for the bias outright gets that much more.
ALONE = 2 / 3
# The share of probes that fits are apart on, over a row's variance, where fits learn by heart.
APART_IN_A_ROW = 2 / 3
# How many times what fits differ by may be gained once the rows outnumber the columns.
_PAST_THE_COLUMNS = 5.0
# A rate changes at most as this power of the rows, and a fit's lead on the probes as that.
_STEEPEST, _OF_THE_LEAD = 5.0, 1.5
# How many times a gain that the probes show, or a loss, may be hidden from them.
_HIDDEN_GAIN, _HIDDEN_LOSS = 3.0, 2.0
_OF_THE_SKEW = 4.0
# Tested rows over training rows. Beyond it, a mistake that takes a few rows together has no skew.
_SHOWS_SKEW = 0.15
# Then the probes count for more. Past this ratio nothing would do, and `basis` looks for codes.
_WITHOUT_SKEW, _FAR_FEWER = 2.0, 0.4
# The standard errors that clumps of five rows add, and the rate from which on none are counted.
_CLUMPS, _LOW = 2.5, 0.15


class Way(NamedTuple):
    """One reading of each difference, and what is allowed around it. The wider limit counts."""

    least: Floats
    most: Floats
    units: Floats  # the rows that each pair is worth
    below: Floats  # a variance
    above: Floats
    share: float = 1.0  # what its tail is divided by

    @property
    def gap(self) -> Floats:
        """The reading nearest to no difference."""
        return np.asarray(np.clip(0, self.least, self.most))

    @property
    def towards_zero(self) -> Floats:
        return np.where(self.least > 0, self.below, self.above)

    def moved(
        self, pairs: Pairs, moves: Limits, at_odds: Floats, units: Floats, variance: Floats
    ) -> "Way":
        """If one of the two rates takes its whole move, with only this variance beside.

        Two classifiers that are seldom `at_odds` move together.
        """
        (gain, loss), a, b = moves, pairs.a, pairs.b
        steepest = at_odds * ((1 + np.max(pairs.evidence.test_ratio)) ** _STEEPEST - 1)
        down, up = np.minimum(np.maximum([gain[a], loss[a]], [loss[b], gain[b]]), steepest)
        least, most = clipped(self.least - down, self.most + up, floor=-1)
        return Way(least, most, units, variance, variance, ALONE)


def moves(evidence: Evidence, rate: Floats, shifts: Limits, own: Spread | Moments) -> Limits:
    """The most that they may take off the rate, and add to it, by the least and greatest shift.

    Probes flatter a fit that has seen their parents. That lead grows with the rows, so it explains
    some of a gain on them and may hide a loss. Probes that are harder than real rows may hide a
    gain. The skew is of real rows, and needs no probes.
    """
    (better, worse), growth = shifts, (1 + evidence.test_ratio) ** _STEEPEST
    lead = evidence.test_ratio * own.easier
    skewed = evidence.often & (evidence.test_ratio < _SHOWS_SKEW)
    times = np.where(skewed | (evidence.test_ratio > _FAR_FEWER), 1, _WITHOUT_SKEW)
    gain = _HIDDEN_GAIN * times * np.maximum(-better - lead, 0) - better
    loss = _HIDDEN_LOSS * (np.maximum(worse, 0) + own.unlike) + worse
    loss += _OF_THE_LEAD * np.maximum(lead, 0) * (times if evidence.plain else times**2)
    # Probes can all but miss the ruin of a near-perfect ranking.
    steepest = 1.0 if evidence.moments else rate * (growth - 1)
    return (
        np.clip(np.maximum(gain, -_OF_THE_SKEW * own.skew), 0, rate * (1 - 1 / growth)),
        np.clip(np.maximum(loss, _OF_THE_SKEW * own.skew), 0, steepest),
    )


def in_clumps(evidence: Evidence) -> Floats:
    """What may come off a low rate, where rows are tested too seldom to show mistakes in clumps.

    A fit that knows nearly every code by heart errs on all rows of the few that it lacks.
    """
    rate = evidence.held_out * (not evidence.often)
    return np.asarray(_CLUMPS * np.sqrt(rate / evidence.units) * np.maximum(1 - rate / _LOW, 0))


def still_learnt(evidence: Evidence, rate: Floats, apart: Floats, shift: Floats) -> Floats:
    """What they take off the rate of a learner that still improves.

    Probes are new rows, so they miss what a fit learns by heart. The rate is taken to fall from
    chance exponentially with the rows, but by no more than the fits differ on a row.
    """
    steepest = rate * np.log(np.maximum(ratio(evidence.chance, rate), 1)) * evidence.test_ratio
    most: Floats = np.minimum(steepest, apart / APART_IN_A_ROW)
    return np.maximum(most + np.minimum(shift, 0), 0)


def past_the_columns(evidence: Evidence, rate: Floats, apart: Floats) -> Floats:
    """What may come off the rate where only the fit on all rows has rows enough for its columns.

    It can then find a relation among them that no tested fit could, and that mixed probes break.
    """
    return np.minimum(rate, _PAST_THE_COLUMNS * apart * evidence.crowded)
