"""A twelfth set of cells written to break the default method, without sight of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from benchmarks.calibration.blind import Rows, _mislabelled
from benchmarks.calibration.cell import CV, SMALLER, Cell
from benchmarks.calibration.eighth import BEST_MARKER
from benchmarks.calibration.eleventh import ByCode, _idle_codes
from benchmarks.calibration.fourth import TwoClasses
from benchmarks.calibration.learners import LDA, Learner
from benchmarks.calibration.populations import Gaussian, Pattern, dataset, mirrored
from benchmarks.calibration.second import GROUPS
from benchmarks.calibration.seventh import _nearest
from benchmarks.calibration.sixth import LOOKUP
from bounds.data.dataset import Dataset
from bounds.estimators.estimator import Estimator
from bounds.stats.arrays import Floats, Ints


def _commands(rows: int, rng: np.random.Generator) -> Rows:
    """Each of 800 speakers says six commands, which one reading tells apart."""
    speaker, y = np.divmod(np.arange(800 * 6), 6)
    return np.column_stack([speaker, y + 0.1 * rng.normal(size=len(y))]), y


def _reviewers(rows: int, rng: np.random.Generator) -> Rows:
    """Each of 375 reviewers praises as often as not, and one word nearly always shows which."""
    place = np.arange(rows)
    y = place % 2
    return np.column_stack([place // 2 % 375, _mislabelled(y, 0.01, rng)]).astype(float), y


def _addresses(rows: int, rng: np.random.Generator) -> Rows:
    """Honest orders come from 350 shared addresses, and frauds from 300 of them."""
    place = np.arange(rows)
    y = (place < 0.3 * rows).astype(np.int64)
    return (place % np.where(y, 300, 350))[:, None].astype(float), y


def _fault_codes(rows: int, rng: np.random.Generator) -> Rows:
    """Five error codes, each raised by two equally common faults."""
    y = np.arange(rows) % 10
    return (y // 2)[:, None].astype(float), y


def _departments(rows: int, rng: np.random.Generator) -> Rows:
    """A form names one of ten departments, but two in five leave that blank."""
    place = np.arange(rows)
    y = place % 10
    return np.where(place // 10 % 5 < 2, 0, 1 + y)[:, None].astype(float), y


def _payments(rows: int, rng: np.random.Generator) -> Rows:
    """A tenth are frauds just below a limit of 1,000. Of the honest ones, a few are at it."""
    kind = np.arange(rows) % 50
    amount = np.select(
        [kind < 5, kind < 7], [rng.uniform(995, 999, rows), 1000], rng.uniform(0, 900, rows)
    )
    return amount[:, None], (kind < 5).astype(np.int64)


def _callers(rows: int, rng: np.random.Generator) -> Rows:
    """Each of 400 callers rings about all ten topics alike."""
    caller, y = np.divmod(np.arange(400 * 10), 10)
    return caller[:, None].astype(float), y


def _allergens(rows: int, rng: np.random.Generator) -> Rows:
    """Nine allergens with a test each. One food in 500 has none, but reacts strongly to a test."""
    kind = np.arange(rows) % 500
    y = np.where(kind < 9 * 18, 1 + kind % 9, 0)
    crossing = np.maximum(kind - 490, 0)
    tests = np.eye(10)[:, 1:]
    return 6 * tests[y] + 10 * tests[crossing] + rng.normal(size=(rows, 9)), y


def _transcripts(rows: int, rng: np.random.Generator) -> Rows:
    """Half of 64 genes are up in the cases and the others down, all equally far."""
    y = np.arange(rows) % 2
    return rng.normal(size=(rows, 64)) + np.outer(y - 0.5, np.resize([1.3, -1.3], 64)), y


def _vendors(rows: int, rng: np.random.Generator) -> Rows:
    """Three in ten of 500 vendors pay late, which a rating shows well."""
    vendor = np.arange(rows) % 500
    y = (vendor % 10 < 3).astype(np.int64)
    return np.column_stack([vendor, rng.normal(size=rows) + 4 * y]), y


@dataclass(frozen=True)
class Hospitals(Gaussian):
    """Hospitals of 6 patients, with few cases or many. A row has its hospital and a reading."""

    def __str__(self) -> str:
        return f"hospitals of 6 with few cases or many, d = {self.distance:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        groups = np.repeat(np.arange(GROUPS), 6)
        y = _mislabelled(groups % 2, 0.05, rng)
        blocks = []
        for strength in (1, 1, 0.5):
            blocks += [groups, strength * self.distance * y + rng.normal(size=len(y))]
        return mirrored(dataset(np.column_stack(blocks), y, 2, groups))


def _place(known: Floats, values: Floats) -> Ints:
    """For each value, its place among the sorted known ones, or -1."""
    place = _nearest(known, values)
    return np.where(known[place] == values, place, -1)


class OneNeighbour(ClassifierMixin, BaseEstimator):
    """A classifier that is sure of the class that it predicts."""

    def predict_proba(self, x: Floats) -> Floats:
        return (self.predict(x)[:, None] == self.classes_).astype(float)


class SameCodeFirst(OneNeighbour):
    """1-NN on a one-hot code and a column scaled to 0-1, where a row of the same code is nearer."""

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_ = np.flatnonzero(np.bincount(y))
        self.codes_, code = np.unique(x[:, 0], return_inverse=True)
        # The rows with no regard to their code come first on the line, at the level -1.
        keys = np.concatenate([x[:, 1] - 100, x[:, 1] + 100 * code])
        order = keys.argsort()
        self.keys_, self.labels_ = keys[order], y[order % len(y)]
        return self

    def predict(self, x: Floats) -> Ints:
        keys = x[:, 1].clip(-20, 20) + 100 * _place(self.codes_, x[:, 0])
        return self.labels_[_nearest(self.keys_, keys)]


class FiveByCode(TwoClasses):
    """5-NN on a one-hot code and a centred yes-no column. Tied rows share the votes left."""

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_ = np.arange(2)
        self.codes_, code = np.unique(x[:, 0], return_inverse=True)
        kind, size = 2 * code + (x[:, 1] > 0), 2 * len(self.codes_) + 2  # the last code is unseen
        rows, cases = (np.bincount(kind, own, size).reshape(-1, 2) for own in (None, y))
        tiers = (
            (rows, cases),
            (rows[:, ::-1], cases[:, ::-1]),
            (rows.sum(axis=0) - rows, cases.sum(axis=0) - cases),
        )
        left, votes = 5, 0
        for count, positive in tiers:
            taken = np.minimum(count, left)
            left, votes = left - taken, votes + taken * positive / np.maximum(count, 1)
        self.shares_ = votes / 5
        return self

    def chance(self, x: Floats) -> Floats:
        return self.shares_[_place(self.codes_, x[:, 0]), (x[:, 1] > 0).astype(np.int64)]


class Blocklist(ByCode):
    """Flags every code that a case has had."""

    def chances(self, counts: Ints, cases: Floats) -> tuple[Floats, float]:
        return (cases > 0).astype(float), 0.0


class ShuffledNeighbour(OneNeighbour):
    """1-NN on one column, with the rows shuffled so that ties are broken at random."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, x: Floats, y: Ints) -> Self:
        order = np.random.default_rng(self.random_state).permutation(len(y))
        self.values_, first = np.unique(x[order, 0], return_index=True)
        self.classes_, self.labels_ = np.flatnonzero(np.bincount(y)), y[order[first]]
        return self

    def predict(self, x: Floats) -> Ints:
        return self.labels_[_nearest(self.values_, x[:, 0])]


class EvenBayes(ClassifierMixin, BaseEstimator):
    """`CategoricalNB(fit_prior=False)` on one code, with a level for the codes not seen."""

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_ = np.flatnonzero(np.bincount(y))
        self.codes_, code = np.unique(x[:, 0], return_inverse=True)
        counts = np.ones((len(self.codes_) + 1, len(self.classes_)))
        np.add.at(counts, (code, self.classes_.searchsorted(y)), 1)
        rates = counts / counts.sum(axis=0)
        self.shares_ = rates / rates.sum(axis=1, keepdims=True)
        return self

    def predict_proba(self, x: Floats) -> Floats:
        return self.shares_[_place(self.codes_, x[:, 0])]

    def predict(self, x: Floats) -> Ints:
        return self.classes_[self.predict_proba(x).argmax(axis=1)]


class TopScoringPair(TwoClasses):
    """The first pair of columns whose order tells the class most often. At most 255 rows."""

    def fit(self, x: Floats, y: Ints) -> Self:
        ranks = x.argsort(axis=1).argsort(axis=1).astype(np.int16)
        ranks[y == 0] *= -1
        right = (ranks[:, :, None] > ranks[:, None]).sum(axis=0, dtype=np.uint8)
        self.classes_, self.pair_ = np.arange(2), divmod(right.argmax(), x.shape[1])
        side = self._side(x)
        self.shares_ = (np.bincount(side, y, 2) + 1) / (np.bincount(side, minlength=2) + 2)
        return self

    def _side(self, x: Floats) -> Ints:
        return (x[:, self.pair_[0]] > x[:, self.pair_[1]]).astype(np.int64)

    def chance(self, x: Floats) -> Floats:
        return self.shares_[self._side(x)]


class EncodedNeighbour(SameCodeFirst):
    """The 1-NN of `SameCodeFirst`, whose code is one-hot only up to 40 levels.

    A code with more is encoded by its share of cases, or by the prior if it is new.
    """

    def fit(self, x: Floats, y: Ints) -> Self:
        super().fit(x, y)
        code = _place(self.codes_, x[:, 0])
        self.shares_ = np.append(np.bincount(code, y) / np.bincount(code), y.mean())
        self.range_, self.row_labels_ = np.ptp(x[:, 1]), y
        self.rows_ = self._encoded(x)
        return self

    def _encoded(self, x: Floats) -> Floats:
        return np.column_stack([self.shares_[_place(self.codes_, x[:, 0])], x[:, 1] / self.range_])

    def predict(self, x: Floats) -> Ints:
        if len(self.codes_) <= 40:
            return super().predict(x)
        nearness = self._encoded(x) @ self.rows_.T - (self.rows_**2).sum(axis=1) / 2
        return self.row_labels_[nearness.argmax(axis=1)]


class CappedCategories(TwoClasses):
    """Least squares with a ridge of 1 on a code and a column, cut to a probability.

    The code is encoded by `OneHotEncoder(max_categories=20, handle_unknown="infrequent_if_exist")`.
    """

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_ = np.arange(2)
        self.codes_, code, counts = np.unique(x[:, 0], return_inverse=True, return_counts=True)
        levels = np.eye(len(counts) + 1)  # the last is for new codes, and without rows weighs zero
        levels[counts.argsort(kind="stable")[:-19]] = levels[-1]
        design = np.column_stack([levels[code], x[:, 1]])
        mean = design.mean(axis=0)
        design -= mean
        weights = np.linalg.solve(design.T @ design + np.eye(len(mean)), y @ design)
        self.heights_, self.slope_ = y.mean() - mean @ weights + levels @ weights[:-1], weights[-1]
        return self

    def chance(self, x: Floats) -> Floats:
        return (self.heights_[_place(self.codes_, x[:, 0])] + self.slope_ * x[:, 1]).clip(0, 1)


SAME_CODE_FIRST = Learner("1-NN with a one-hot code", f"{__name__}.SameCodeFirst")
FIVE_BY_CODE = Learner("5-NN with a one-hot code", f"{__name__}.FiveByCode")
BLOCKLIST = Learner("blocklist", f"{__name__}.Blocklist")
SHUFFLED_NEIGHBOUR = Learner("1-NN with random ties", f"{__name__}.ShuffledNeighbour")
EVEN_BAYES = Learner("categorical Bayes with even priors", f"{__name__}.EvenBayes")
TOP_SCORING_PAIR = Learner("top-scoring pair", f"{__name__}.TopScoringPair")
ENCODED_NEIGHBOUR = Learner("1-NN, one-hot up to 40 codes", f"{__name__}.EncodedNeighbour")
CAPPED_CATEGORIES = Learner("ridge on at most 20 codes", f"{__name__}.CappedCategories")


def _cell(
    learner: Learner,
    population: Gaussian | Pattern,
    units: int,
    estimators: tuple[Estimator, ...] = CV,
) -> Cell:
    return Cell(learner, population, units, estimators, slow=True, periodic=True)


TWELFTH = (
    # Only known speakers are misheard, so more rows make it worse. On its own rows it is flawless.
    _cell(SAME_CODE_FIRST, Pattern("six commands by 800 speakers", _commands), 700, SMALLER),
    # Three unlike rows of one reviewer outvote the word, and such triples grow faster than rows.
    _cell(FIVE_BY_CODE, Pattern("375 even-handed reviewers", _reviewers), 1000, SMALLER),
    # Each fraud blocks another address, so the few labels that the last tenth changes go one way.
    _cell(BLOCKLIST, Pattern("orders from 350 shared addresses", _addresses), 1000),
    # Two rows of one code are right or wrong together, and each code seen raises the Brier score.
    _cell(LOOKUP, _idle_codes("1,500 customers who buy alike", 1500), 1000),
    # Each fit never predicts half of the faults. The folds together predict all, which lifts F1.
    _cell(SHUFFLED_NEIGHBOUR, Pattern("five codes for ten faults", _fault_codes), 600),
    # Each fit spoils one class with the blanks. The folds together spoil all, which lowers F1.
    _cell(SHUFFLED_NEIGHBOUR, Pattern("ten departments, 40% left blank", _departments), 600),
    # Every fit ranks the payments at the limit above all frauds, by less than the fits differ.
    _cell(BEST_MARKER, Pattern("frauds just below a limit", _payments), 1000),
    # Smoothing favours the classes with fewer rows, so a tested row raises its own, in all ten.
    _cell(EVEN_BAYES, Pattern("400 callers on ten topics", _callers), 200),
    # A third of the tests show no cross-reaction in a sample, and a mean over ten keeps that bias.
    _cell(LDA, Pattern("nine allergens with rare cross-reactions", _allergens), 500),
    # Of a thousand equally good pairs one is flawless by luck, and may win in nearly every fold.
    _cell(TOP_SCORING_PAIR, Pattern("64 genes that are up or down alike", _transcripts), 30),
    # The full fit has codes enough to change its encoding, which shows on new vendors alone.
    _cell(ENCODED_NEIGHBOUR, Pattern("500 vendors with a rating", _vendors), 44),
    # The twentieth code opens a column for the infrequent, and every new hospital falls into it.
    _cell(CAPPED_CATEGORIES, Hospitals(2), 21),
)
