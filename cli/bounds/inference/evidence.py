"""All that an interval or a test may know of stored predictions."""

from dataclasses import dataclass

import numpy as np

from bounds.stats.arrays import Floats, Ints
from bounds.stats.moments import Moments, PairMoments
from bounds.stats.spread import Spread


@dataclass(frozen=True, eq=False)
class Evidence:
    """Error rates between 0 and 1. The first axis of every array runs over classifiers."""

    estimate: Floats  # as reported: .632+ under the bootstrap, else the same as `held_out`
    held_out: Floats  # on rows that the fit had not seen
    chance: Floats  # of the same predictions, dealt to the rows at random
    guesses: Floats  # classifiers by 2: the best and worst of the guesses it wavers between
    dispersion: Floats  # the variance between periods, over what independent rows would give
    units: Floats  # how many independent rows of equal weight the tested ones are worth
    rarest: Floats  # the rows, or groups, of the smallest class
    by_split: Floats  # classifiers by splits
    test_ratio: Floats  # tested rows over training rows, in one split
    halves: Floats  # classifiers by halvings by 2
    by_group: Floats  # classifiers by groups, if there are any: what each adds to `held_out`
    group_shares: Floats  # likewise, the weight of each
    row_units: Floats  # what `units` would be if the rows of a group were independent
    thin: Floats  # the part of `held_out` that may come of holding out rows, as of a tiny class
    choices: Floats  # of one that only guesses: the classes that its guess was the luckiest of
    refits: bool  # many fits stand for the one that a statement is about
    plain: bool  # every row counts alike, whatever its class
    repeated: bool  # enough shuffles were averaged to remove the luck of the split
    in_time: bool  # the splits are periods, whose rows may resemble their neighbours
    often: bool  # each row was predicted by many fits
    spread: Spread | None  # between the fits, if there are many
    inner: Floats | None = None  # like `by_split`, of cross-validating inside each training part
    largest: Floats | None = None  # classifiers by 2: what an unseen group and its class weigh
    moments: Moments | None = None  # of a metric that is no sum of class rates
    columns: int = 0  # the features that the fits had, if that is known
    crowded: bool = False  # as in `Design`, if there are many fits

    @property
    def readings(self) -> list[Floats]:
        """Each defensible estimate. Error beyond chance comes from the splitting, not the fit."""
        return [self.estimate, self.held_out, np.minimum(self.estimate, self.chance)]

    def count(self, rate: Floats) -> Floats:
        """A rate as a number of units; whole where only rounding made it otherwise."""
        return np.clip(np.round(rate * self.units, 8), 0, self.units)


@dataclass(frozen=True, eq=False)
class Pairs:
    """Pairs of classifiers that met the same splits. Differences are a minus b."""

    evidence: Evidence
    a: Ints
    b: Ints
    disagreement: Floats  # the rate of held-out predictions on which just one of them is wrong
    worth: Floats | None = None  # in place of the evidence's units
    moments: PairMoments | None = None
    spread: Spread | None = None

    def gap(self, values: Floats) -> Floats:
        """The difference within each pair, of something that each classifier has."""
        return np.asarray(values[self.a] - values[self.b])

    @property
    def difference(self) -> Floats:
        """The estimated difference."""
        return np.round(self.gap(self.evidence.estimate), 14) + 0.0

    @property
    def units(self) -> Floats:
        """How many independent rows each pair was tested on."""
        return self.evidence.units[self.a] if self.worth is None else self.worth

    def counts(self, difference: Floats) -> tuple[Floats, Floats]:
        """The units that a alone and b alone get wrong, if this is their difference."""
        disagreement = np.maximum(self.disagreement, np.abs(difference))
        only_a, only_b = (
            np.clip(np.round((disagreement + signed) / 2 * self.units, 8), 0, self.units)
            for signed in (difference, -difference)
        )
        return only_a, only_b
