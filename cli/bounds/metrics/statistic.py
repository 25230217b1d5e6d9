"""A metric that is no weighted sum of class rates. It says how much each prediction moves it."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from bounds.metrics.metric import Aspect, Metric
from bounds.metrics.prediction import Prediction
from bounds.stats.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Truth:
    """The true class of each trial, which is one prediction of one row."""

    y: Ints
    weights: Floats  # they add up to 1
    classes: int
    split: Ints | None = None  # where several fits made the predictions
    kin: Ints | None = None  # the same for the trials of one split and one group

    @cached_property
    def shares(self) -> Floats:
        return np.bincount(self.y, self.weights, self.classes).astype(np.float64)


def kin_of(split: Ints, group: Ints) -> Ints:
    """By trial, a number that it shares with those of its split and its group."""
    return np.asarray(np.unique(split * (group.max() + 1) + group, return_inverse=True)[1])


class Influence(NamedTuple):
    """Losses, with Hampel's (1974) influence function. The first axis runs over classifiers."""

    loss: Floats  # NaN where it is undefined
    by_trial: Floats  # the influence of each, times its weight; they add up to 0
    worst: Floats  # by class: the greatest influence that a row of it could have
    best: Floats  # likewise, the least
    chance: Floats  # the loss if its predictions had nothing to do with the classes


class Statistic(Metric):
    """Its intervals and tests, under any estimator and with groups, follow from `influence`."""

    aspect: ClassVar[Aspect] = "smooth"
    best = 1.0
    higher_is_better = True
    is_rate = False
    decimals = 3
    needs_every_class = True
    ranks: ClassVar[bool] = False  # only the order of the scores counts
    within_splits: ClassVar[bool] = False  # it compares only rows that one fit predicted
    undefined_if: ClassVar[str] = "a class has no rows"  # ends a sentence

    @abstractmethod
    def influence(self, truth: Truth, predictions: Sequence[Prediction]) -> Influence:
        """Of several classifiers on the same trials. Each gives what the metric needs."""

    def class_weights(self, counts: Ints) -> Floats:
        return np.asarray((counts > 0) / np.count_nonzero(counts))

    @property
    def uses_class_shares(self) -> bool:
        return self.prevalence is None

    def can_judge(self, prediction: Prediction) -> bool:
        """Whether it has the scores, or probabilities, that the metric needs."""
        scored = prediction.scores is not None or not self.uses_scores
        return scored and (prediction.probabilities or not self.uses_probabilities)

    def weighed(self, y: Ints, weights: Floats, classes: int, split: Ints | None = None) -> Truth:
        """These trials, as the metric counts them: at the prevalence, if there is one."""
        if self.prevalence is not None and self.positive is not None:
            wanted = np.where(y == self.positive, self.prevalence, 1 - self.prevalence)
            weights = weights * wanted / np.bincount(y, weights)[y]
        return Truth(y, weights / weights.sum(), classes, split)

    def loss(
        self,
        truth: Ints,
        prediction: Prediction,
        classes: int,
        split: Ints | None = None,
        group: Ints | None = None,
    ) -> float:
        if not self.can_judge(prediction) or len(np.unique(truth)) < 2:
            return np.nan
        trials = self.weighed(truth, np.ones(len(truth)), classes, split)
        if split is not None and group is not None:
            trials = replace(trials, kin=kin_of(split, group))
        return float(self.influence(trials, [prediction.settled(truth, classes)]).loss[0])
