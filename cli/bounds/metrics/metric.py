"""What a metric is. It describes itself, so nobody needs to know its name."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeVar

import numpy as np

from bounds.metrics.prediction import REFER, Prediction
from bounds.stats.arrays import Floats, Ints, Mask

N = TypeVar("N", float, Floats)

# Which rows count: all alike, those of one class, or classes of unequal weight.
RateAspect = Literal["error", "class", "weighted"]
# Of other metrics: a share of some rows, a mean over all, a mean over pairs of rows, or any other.
StatisticAspect = Literal["share", "mean", "pairs", "smooth"]
Aspect = RateAspect | StatisticAspect
# `positive` also stands for there being two classes; `positive_of_two` is needed only then.
Need = Literal["positive", "positive_of_two", "costs"]


@dataclass(frozen=True)
class Costs:
    """The price of one missed positive and of one false alarm."""

    miss: float
    false_alarm: float


@dataclass(frozen=True)
class Stakes:
    """A data set's metric by name, with its terms. Run IDs depend on these very fields."""

    name: str = "error"
    positive: int | None = None
    costs: Costs | None = None
    prevalence: float | None = None


@dataclass(frozen=True)
class Metric(ABC):
    """A weighted sum of the classes' error rates, its loss, or what that falls short of `best`."""

    positive: int | None = None  # the code of the class
    costs: Costs | None = None
    prevalence: float | None = None

    name: ClassVar[str]
    title: ClassVar[str]  # within a sentence
    in_full: ClassVar[str | None] = None  # where a paper first names it, if not the title
    macro: ClassVar[bool] = False  # of more than two classes, the mean over them
    heading: ClassVar[str | None] = None  # of a column, if not the title
    aspect: ClassVar[Aspect] = "weighted"
    needs: ClassVar[tuple[Need, ...]] = ()
    best: ClassVar[float] = 0.0  # with no mistake
    higher_is_better: ClassVar[bool] = False
    is_rate: ClassVar[bool] = True  # shown in percent
    decimals: ClassVar[int | None] = None  # else shown with so many; None if it has a unit
    uses_scores: ClassVar[bool] = False  # else the classes alone give its value
    needs_every_class: ClassVar[bool] = False  # a class with no tested row leaves it unknown
    uses_probabilities: ClassVar[bool] = False  # scores that only rank the rows will not do
    exposes_guessing: ClassVar[bool] = True  # else balanced error shows whether a guess is beaten
    loss_of_any_guess: ClassVar[float | None] = None  # where no class shares can change it
    counts_mistakes: ClassVar[bool] = True  # a row that is given another class than its own
    counts_referrals: ClassVar[bool] = True  # a row that is left to a person
    word_for: ClassVar[str | None] = None  # the metric that this is people's own word for
    goes_with: ClassVar[str | None] = None  # the word that they expect beside it

    @classmethod
    def our_name(cls) -> str:
        """The same for a metric and for people's own word for it."""
        return cls.word_for or cls.name

    @abstractmethod
    def class_weights(self, counts: Ints) -> Floats:
        """The weight of each class's error rate, given the rows of each class."""

    @property
    def uses_class_shares(self) -> bool:
        """Whether the weights depend on how common the classes are among the rows."""
        return False

    def class_shares(self, counts: Ints) -> Floats:
        """How common each class is in use: as the prevalence says, or else as in these rows."""
        if self.prevalence is None:
            return np.asarray(counts / counts.sum())
        is_positive = np.arange(len(counts)) == self.positive
        return np.where(is_positive, self.prevalence, 1 - self.prevalence)

    @property
    def is_plain(self) -> bool:
        """Whether every mistake counts alike."""
        return self.aspect == "error"

    @property
    def stakes(self) -> Stakes:
        return Stakes(self.name, self.positive, self.costs, self.prevalence)

    def greatest_loss(self, counts: Ints) -> float:
        """The far end of its range, as a distance from `best`."""
        return 1.0

    def guesses(self, counts: Ints) -> list[Prediction]:
        """What a classifier that never looks at a row might say, given the class sizes."""
        return [Prediction(np.array([code])) for code in np.flatnonzero(counts)]

    def lacks(self, classes: int) -> Need | None:
        """What it needs and does not have, on data with so many classes."""
        given = {
            "positive": self.positive is not None and classes == 2,
            "positive_of_two": self.positive is not None or classes != 2,
            "costs": self.costs,
        }
        return next((need for need in self.needs if not given[need]), None)

    def counts_against(self, labels: Ints, truth: Ints | int) -> Mask:
        """Which of these answers it holds against the classifier."""
        wrong: Mask = labels != truth
        if self.counts_mistakes and self.counts_referrals:
            return wrong
        return np.where(labels == REFER, self.counts_referrals, wrong & self.counts_mistakes)

    def loss(
        self,
        truth: Ints,
        prediction: Prediction,
        classes: int,
        split: Ints | None = None,
        group: Ints | None = None,
    ) -> float:
        """How far it is from `best` on these rows, or NaN. `split` tells each one's fit."""
        counts = np.bincount(truth, minlength=classes)
        weights = (self.class_weights(counts) / np.maximum(counts, 1))[truth]
        against = self.counts_against(prediction.labels, truth)
        return float(weights @ against) if weights.any() else np.nan

    def value(self, truth: Ints, prediction: Prediction, classes: int) -> float:
        """The metric on these rows."""
        return self.from_loss(self.loss(truth, prediction, classes))

    @classmethod
    def from_loss(cls, loss: N) -> N:
        return cls.best + cls.from_loss_gap(loss)

    @classmethod
    def from_loss_gap(cls, gap: N) -> N:
        """A difference of losses as one of values."""
        return 0.0 - gap if cls.higher_is_better else gap
