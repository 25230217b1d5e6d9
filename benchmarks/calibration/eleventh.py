"""An eleventh set of cells written to break the default method, without sight of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin

from benchmarks.calibration.blind import Rows, _mislabelled
from benchmarks.calibration.cell import CV, Cell
from benchmarks.calibration.fourth import TwoClasses
from benchmarks.calibration.learners import LDA, Learner
from benchmarks.calibration.populations import Gaussian, Pattern, dataset, mirrored, spread_out
from benchmarks.calibration.seventh import _nearest
from benchmarks.calibration.sixth import replicates
from bounds.data.dataset import Dataset
from bounds.estimators.cv import CrossValidation
from bounds.stats.arrays import Floats, Ints


def _idle_codes(name: str, codes: int) -> Pattern:
    """Equally common codes, under each of which half of the rows are cases."""

    def make(rows: int, rng: np.random.Generator) -> Rows:
        place = np.arange(rows)
        return (place // 2 % codes)[:, None].astype(float), place % 2

    return Pattern(name, make)


def _triage(rows: int, rng: np.random.Generator) -> Rows:
    """A fifth of the rows are cases. Half of either class are amber, and the rest red or green."""
    place = np.arange(rows)
    y = (place % 5 == 0).astype(np.int64)
    return (y + place // 5 % 2)[:, None].astype(float), y


def _merchants(rows: int, rng: np.random.Generator) -> Rows:
    """Half the sales are by 20 honest chains, and the rest by small sellers, mostly dishonest."""
    place = np.arange(rows)
    small = place % 2 == 1
    y = (small & (rng.random(rows) < 0.7)).astype(np.int64)
    return np.where(small, rng.permutation(rows), rows + place % 40)[:, None].astype(float), y


def _plans(rows: int, rng: np.random.Generator) -> Rows:
    """Four equally popular plans. Nearly all customers on two of them renew, and few others do."""
    plan = np.arange(rows) % 4
    return plan[:, None].astype(float), _mislabelled(plan % 2, 0.02, rng)


def _leads(rows: int, rng: np.random.Generator) -> Rows:
    """Seven in ten of the leads with a high score buy, however high it is, and few others do."""
    high = np.arange(rows) % 2
    y = (rng.random(rows) < np.where(high, 0.7, 0.05)).astype(np.int64)
    return rng.normal(size=(rows, 1)) + 4 * high[:, None], y


def _reviews(rows: int, rng: np.random.Generator) -> Rows:
    """One word marks the half of reviews that complain, and three rarer words say nothing."""
    word = np.arange(rows) % 2
    x = np.column_stack([word, rng.random((rows, 3)) < 0.2])
    return x.astype(float), _mislabelled(word, 0.03, rng)


def _measured(means: Floats, y: Ints, groups: Ints, rng: np.random.Generator) -> Dataset:
    x = np.hstack([means, means, means / 2])
    return mirrored(dataset(x + rng.normal(size=x.shape), y, y.max() + 1, groups))


@dataclass(frozen=True)
class Runs(Gaussian):
    """Runs of 21 blanks and 9 compounds. In a third, one compound carries over into all blanks."""

    def __str__(self) -> str:
        return f"runs of 9 compounds and 21 blanks, a third with carry-over, d = {self.distance:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        groups = np.repeat(np.arange(108), 30)
        y = np.tile(np.maximum(np.arange(30) - 20, 0), 108)
        carried = np.where(groups % 27 < 9, 1 + groups % 27, 0)
        peaks = self.distance * np.eye(10)[:, 1:]
        return _measured(np.where(y[:, None], peaks[y], 1.5 * peaks[carried]), y, groups, rng)


@dataclass(frozen=True)
class Soundscapes(Gaussian):
    """Sites with a call of each of 24 species, and 24 clips of a noise that sounds like one."""

    def __str__(self) -> str:
        return f"sites with 24 species and a noise like one of them, d = {self.distance:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        groups = np.repeat(np.arange(72), 48)
        y = np.tile(np.maximum(np.arange(48) - 23, 0), 72)
        calls = rng.normal(size=(24, 8))
        calls *= self.distance / np.linalg.norm(calls, axis=1, keepdims=True)
        return _measured(calls[np.where(y, y - 1, groups % 24)], y, groups, rng)


@dataclass(frozen=True)
class Lakes(Gaussian):
    """Lakes with a cell of each of 9 algae among debris. In a third, one has left 30 spores.

    The spores look like debris.
    """

    def __str__(self) -> str:
        return f"lakes with 9 algae, a third with spores of one, d = {self.distance:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        groups, place = np.divmod(np.arange(108 * 50), 50)
        look = np.where(place < 9, 1 + place, 0)
        y = np.where((groups % 27 < 9) & (place >= 20), 1 + groups % 27, look)
        return _measured(self.distance * np.eye(10)[look, 1:], y, groups, rng)


@dataclass(frozen=True)
class Tumours(Gaussian):
    """Tumours of one class each, with two sections that differ widely in 40 genes."""

    def __str__(self) -> str:
        return f"tumours with 40 genes in 2 sections, d = {self.distance:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        return replicates(self, rng, rows=2, columns=40, noise=2)


class PseudoQuadratic(ClassifierMixin, BaseEstimator):
    """A Gaussian for each class, by the pseudo-inverse and pseudo-determinant of its covariance."""

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_, self.parts_ = np.arange(2), []
        for own in (x[y == 0], x[y == 1]):
            mean = own.mean(axis=0)
            centred = (own - mean) / len(own) ** 0.5
            spreads, mixes = np.linalg.eigh(centred @ centred.T)
            spreads, mixes = spreads[spreads > 1e-9], mixes[:, spreads > 1e-9]
            height = np.log(len(own)) - np.log(spreads).sum() / 2
            axes = centred.T @ (mixes / spreads)
            self.parts_.append((axes, mean @ axes, height))
        return self

    def decision_function(self, x: Floats) -> Floats:
        first, second = (
            height - ((x @ axes - centre) ** 2).sum(axis=1) / 2
            for axes, centre, height in self.parts_
        )
        return second - first

    def predict(self, x: Floats) -> Ints:
        return (self.decision_function(x) > 0).astype(np.int64)


class ByCode(TwoClasses):
    """A chance for each code in one column, and another for the codes that it was not fitted on."""

    def chances(self, counts: Ints, cases: Floats) -> tuple[Floats, float]:
        """From the rows and the cases of each code."""
        raise NotImplementedError

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_, self.codes_ = np.arange(2), np.unique(x[:, 0])
        code = self.codes_.searchsorted(x[:, 0])
        self.known_, self.unknown_ = self.chances(np.bincount(code), np.bincount(code, y))
        return self

    def chance(self, x: Floats) -> Floats:
        place = _nearest(self.codes_, x[:, 0])
        return np.where(self.codes_[place] == x[:, 0], self.known_[place], self.unknown_)


class LeaveOneOutEncoding(ByCode):
    """Least squares on the share of cases among the other training rows with a row's code."""

    def chances(self, counts: Ints, cases: Floats) -> tuple[Floats, float]:
        prior = cases.sum() / counts.sum()
        rows = np.array([counts - cases, cases])
        encoded = np.array([cases, cases - 1]) / (counts - 1).clip(1) - prior
        slope = cases @ encoded[1] / (rows * encoded**2).sum()
        return (prior + slope * (cases / counts - prior)).clip(0, 1), prior


class CountEncoding(ByCode):
    """A full tree on the number of training rows with a row's code."""

    def chances(self, counts: Ints, cases: Floats) -> tuple[Floats, float]:
        shares = np.bincount(counts, cases)[counts] / np.bincount(counts, counts)[counts]
        return shares, shares[counts.argmin()]


class OrdinalEncoding(ByCode):
    """A full tree after `OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)`."""

    def chances(self, counts: Ints, cases: Floats) -> tuple[Floats, float]:
        return cases / counts, cases[0] / counts[0]


class OneHotStump(ByCode):
    """`DecisionTreeClassifier(max_depth=1, class_weight="balanced")` on a one-hot code."""

    def chances(self, counts: Ints, cases: Floats) -> tuple[Floats, float]:
        first, second = (counts - cases) / (counts - cases).sum(), cases / cases.sum()
        inside, outside = second / (first + second), (1 - second) / (2 - first - second)
        best = (first * inside + (1 - first) * outside).argmin()
        return np.where(np.arange(len(counts)) == best, inside, outside[best]), outside[best]


class UndersampledStump(TwoClasses):
    """`make_pipeline(RandomUnderSampler(), DecisionTreeClassifier(max_depth=1))` on one column."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, x: Floats, y: Ints) -> Self:
        few, many = sorted((np.flatnonzero(y == 0), np.flatnonzero(y)), key=len)
        drawn = np.random.default_rng(self.random_state).choice(many, len(few), replace=False)
        kept = np.concatenate([few, drawn])
        values, place = np.unique(x[kept, 0], return_inverse=True)
        rows, cases = np.bincount(place).cumsum()[:-1], np.bincount(place, y[kept]).cumsum()[:-1]
        left, right = cases / rows, (len(few) - cases) / (len(kept) - rows)
        best = (rows * (len(kept) - rows) * (left - right) ** 2).argmax()
        self.classes_, self.cut_ = np.arange(2), values[best : best + 2].mean()
        self.shares_ = left[best], right[best]
        return self

    def chance(self, x: Floats) -> Floats:
        return np.where(x[:, 0] <= self.cut_, *self.shares_)


class PrecisionTarget(TwoClasses):
    """Flags the rows from the lowest value with a precision of 80%, or else with the best one."""

    def fit(self, x: Floats, y: Ints) -> Self:
        values, place = np.unique(x[:, 0], return_inverse=True)
        precision = np.bincount(place, y)[::-1].cumsum() / np.bincount(place)[::-1].cumsum()
        first = precision[::-1].clip(max=0.8).argmax()
        self.classes_, self.cut_ = np.arange(2), values[first]
        return self

    def chance(self, x: Floats) -> Floats:
        return expit(2 * (x[:, 0] - self.cut_))

    def predict(self, x: Floats) -> Ints:
        return (x[:, 0] >= self.cut_).astype(np.int64)


class UncommonWords(TwoClasses):
    """`make_pipeline(CountVectorizer(binary=True, max_df=0.5), BernoulliNB())`."""

    def fit(self, x: Floats, y: Ints) -> Self:
        seen, counts = np.array([1.0 - y, y]) @ (x > 0), np.bincount(y, minlength=2)
        kept, rates = seen.sum(axis=0) <= len(y) / 2, (seen + 1) / (counts[:, None] + 2)
        self.classes_, self.weights_ = np.arange(2), kept * (logit(rates[1]) - logit(rates[0]))
        self.intercept_ = logit(y.mean()) + kept @ np.log((1 - rates[1]) / (1 - rates[0]))
        return self

    def chance(self, x: Floats) -> Floats:
        return expit((x > 0) @ self.weights_ + self.intercept_)


PSEUDO_QUADRATIC = Learner("QDA by pseudo-inverse", f"{__name__}.PseudoQuadratic")
LEAVE_ONE_OUT_ENCODING = Learner("leave-one-out encoding", f"{__name__}.LeaveOneOutEncoding")
COUNT_ENCODING = Learner("tree on a count encoding", f"{__name__}.CountEncoding")
ORDINAL_ENCODING = Learner("tree with unknown codes at -1", f"{__name__}.OrdinalEncoding")
ONE_HOT_STUMP = Learner("balanced stump on a one-hot code", f"{__name__}.OneHotStump")
UNDERSAMPLED_STUMP = Learner("undersampled stump", f"{__name__}.UndersampledStump")
PRECISION_TARGET = Learner("cut for a precision of 80%", f"{__name__}.PrecisionTarget")
UNCOMMON_WORDS = Learner("Bayes without the commonest words", f"{__name__}.UncommonWords")

ELEVENTH = (
    # Carry-over costs every compound much average precision, but a sample shows it for only half.
    Cell(LDA, Runs(12), 20, slow=True),
    # F1 is convex in a species' false alarms, which come in lumps, and a mean over 25 keeps that.
    Cell(LDA, Soundscapes(20), 20, slow=True),
    # An alga with no spores in the sample looks flawless, and every sample has several such.
    Cell(LDA, Lakes(12), 20, slow=True),
    # A class with fewer rows spans less and lies nearer to all, so a tested row favours its own.
    Cell(PSEUDO_QUADRATIC, spread_out(28, 0.5), 32, slow=True),
    # The same by two rows at a time, in folds that often hold one class alone.
    Cell(PSEUDO_QUADRATIC, Tumours(1), 20, slow=True),
    # The encoding teaches a negative slope, so holding out a case raises the score of its code.
    Cell(LEAVE_ONE_OUT_ENCODING, _idle_codes("two regions that buy alike", 2), 600, slow=True),
    # Two plans of unlike class are merged when their counts agree, which few folds then repeat.
    Cell(COUNT_ENCODING, Pattern("four equally popular plans", _plans), 400, slow=True),
    # The row with the lowest code answers for all new sellers, and one fold in ten lacks that row.
    Cell(ORDINAL_ENCODING, Pattern("20 chains and many small sellers", _merchants), 400, slow=True),
    # A machine that stands out by luck is picked in every fold, and tests well on a thousand rows.
    Cell(
        ONE_HOT_STUMP,
        _idle_codes("15 machines that fail alike", 15),
        1000,
        slow=True,
        periodic=True,
    ),
    # Either cut has an AUC of 0.75. The scores of both together rank better than any one fit does.
    # One shuffle may show a single cut, so it cannot borrow the truth of five.
    Cell(
        UNDERSAMPLED_STUMP,
        Pattern("green, amber and red", _triage),
        1000,
        (*CV, CrossValidation()),
        slow=True,
        periodic=True,
    ),
    # The cut goes as far as the sample's luck lasts, and most folds share that luck.
    Cell(PRECISION_TARGET, Pattern("leads with a plateau at 70%", _leads), 600, slow=True),
    # The one useful word is just too common to keep, except in the folds that test it most.
    Cell(UNCOMMON_WORDS, Pattern("a word in half of the reviews", _reviews), 300, slow=True),
)
