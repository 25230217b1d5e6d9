"""A fifteenth set of cells written to break the default method, without sight of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin

from benchmarks.calibration.blind import Rows
from benchmarks.calibration.cell import Cell
from benchmarks.calibration.eleventh import _measured
from benchmarks.calibration.fifth import Linear
from benchmarks.calibration.fourteenth import _as_text
from benchmarks.calibration.fourth import TwoClasses
from benchmarks.calibration.learners import LDA, Learner
from benchmarks.calibration.populations import Gaussian, Pattern, dataset, mirrored
from benchmarks.calibration.second import GROUPS
from benchmarks.calibration.thirteenth import SideBySide, _meters
from benchmarks.calibration.twelfth import OneNeighbour, _cell
from bounds.data.dataset import Dataset
from bounds.stats.arrays import Floats, Ints

BITS = 18  # of an address in a hash table


def _tokens(y: Ints, fields: int, usual: int, rng: np.random.Generator) -> Floats:
    """So many usual values a field, among eight times as many from which the cases draw."""
    x = rng.integers(np.where(y, 8 * usual, usual)[:, None], size=(len(y), fields))
    return np.column_stack([rng.permutation(8 * usual)[field] for field in x.T]).astype(float)


def _packets(rows: int, rng: np.random.Generator) -> Rows:
    """Packets of 40 tokens. A fifth are attacks, in which most tokens are unusual."""
    y = (np.arange(rows) % 5 == 0).astype(np.int64)
    return _tokens(y, 40, 70, rng), y


def _tiles(rows: int, rng: np.random.Generator) -> Rows:
    """Each of 40 patches has one of 256 textures. A flaw, in one tile of five, fixes 24."""
    y = (np.arange(rows) % 5 == 0).astype(np.int64)
    x = rng.integers(256, size=(rows, 40))
    x[y == 1, :24] = rng.integers(256, size=24)
    return x.astype(float), y


def _requests(rows: int, rng: np.random.Generator) -> Rows:
    """Three identifiers that hardly come twice, and two settings that a fifth tamper with."""
    y = (np.arange(4000) % 5 == 0).astype(np.int64)
    identifiers = [rng.permutation(len(y)) for _ in range(3)]
    settings = y[:, None] * rng.integers(1, 50, size=(len(y), 2))
    return np.column_stack([*identifiers, settings]).astype(float), y


def _complications(rows: int, rng: np.random.Generator) -> Rows:
    """One patient in six has a complication. Of eight yes-no signs, three go with it."""
    y = (np.arange(rows) % 6 == 0).astype(np.int64)
    rates = np.where(y[:, None], [0.9, 0.75, 0.6, 0.3, 0.3, 0.3, 0.3, 0.3], 0.3)
    return (rng.random(rates.shape) < rates).astype(float), y


def _covariates(rows: int, rng: np.random.Generator) -> Rows:
    """One marker that shows the class, and 37 idle covariates."""
    y = np.arange(rows) % 2
    x = rng.normal(size=(rows, 38))
    x[:, 0] += 2.5 * y
    return x, y


def _faces(rows: int, rng: np.random.Generator) -> Rows:
    """Each of 25 faces is a mix of its own six images, by the strength of six lamps."""
    y = np.arange(rows) % 25
    images = rng.normal(size=(25, 6, 10))
    x = np.einsum("rl,rlc->rc", rng.exponential(size=(rows, 6)), images[y])
    return x + 0.01 * rng.normal(size=x.shape), y


def _spikes(rows: int, rng: np.random.Generator) -> Rows:
    """One row in 50 is a case. The cheapest meter spikes on one of the others in 800."""
    place = np.arange(4000)
    y = (place % 50 == 0).astype(np.int64)
    blocks = _meters(y, 3, 0.01, rng)
    blocks[2][place % 800 == 1, 0] = 7
    return np.hstack(blocks), y


def _serial_numbers(rows: int, rng: np.random.Generator) -> Rows:
    """One part in 40 is faulty, whatever its serial number."""
    y = (np.arange(4000) % 40 == 0).astype(np.int64)
    return rng.permutation(len(y))[:, None].astype(float), y


@dataclass(frozen=True)
class Hosts(Gaussian):
    """Hosts of 4 packets that share nearly all of their 90 tokens. A quarter are infected."""

    def __str__(self) -> str:
        return "hosts of 4 packets with 90 tokens"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        groups = np.repeat(np.arange(GROUPS), 4)
        y = (groups % 4 == 0).astype(np.int64)
        blocks = []
        for usual in (8, 8, 9):
            own = _tokens(y, 90, usual, rng)
            blocks.append(np.where(rng.random(own.shape) < 0.03, own, own[4 * groups]))
        return mirrored(dataset(np.hstack(blocks), y, 2, groups))


@dataclass(frozen=True)
class Customers(Gaussian):
    """Customers of 12 orders of either class. An order has a score, and its customer as text."""

    def __str__(self) -> str:
        return f"customers of 12 orders with their name as text, d = {self.distance:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        groups = np.repeat(np.arange(GROUPS), 12)
        y = rng.integers(2, size=len(groups))
        blocks = []
        for strength in (1, 1, 0.5):
            score = strength * self.distance * y + rng.normal(size=len(y))
            blocks += [score, rng.permutation(GROUPS)[groups]]
        return _as_text(mirrored(dataset(np.column_stack(blocks), y, 2, groups)), 2)


@dataclass(frozen=True)
class Lifetimes(Gaussian):
    """Tools with a row for each shift up to the one in which they break. Most break early."""

    def __str__(self) -> str:
        return f"tools that are run until they break, d = {self.distance:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        # The quantiles of a Weibull distribution of shape 0.35.
        lives = 1.2 * (-np.log((np.arange(GROUPS) + 0.5) / GROUPS)) ** (1 / 0.35)
        groups = np.repeat(np.arange(GROUPS), 2 + lives.astype(np.int64))
        y = np.diff(groups, append=GROUPS)
        return _measured(np.outer(y, [self.distance, 0]), y, groups, rng)


@dataclass(frozen=True)
class Racks(Gaussian):
    """Racks of 10 tubes with stray cases. One in 80 holds only cases, which have thawed."""

    def __str__(self) -> str:
        return f"racks of 10 tubes, one in 80 thawed, d = {self.distance:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        groups = np.repeat(np.arange(GROUPS), 10)
        thawed = groups % 80 == 0
        stray = ~thawed & (rng.random(len(groups)) < 0.025)
        y = (stray | thawed).astype(np.int64)
        return _measured(np.outer(stray, [self.distance, 0]), y, groups, rng)


def _addresses(x: Floats) -> Ints:
    """A hash of each value and its column."""
    mixed = (x + 8.0 * np.arange(x.shape[1])).view(np.uint64)
    mixed *= np.uint64(0x9E3779B97F4A7C15)
    mixed >>= np.uint64(64 - BITS)
    return mixed.view(np.int64)


def _bloom(x: Floats) -> np.ndarray:
    """A Bloom filter of one hash, which holds all the values of these rows."""
    seen = np.zeros(2**BITS, dtype=bool)
    seen[_addresses(x)] = True
    return seen


class UnseenShare(TwoClasses):
    """Flags a row if more than 15% of its tokens are in no row of the first class."""

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_, self.seen_ = np.arange(2), _bloom(x[y == 0])
        return self

    def chance(self, x: Floats) -> Floats:
        return 1.0 * ((~self.seen_.take(_addresses(x))).sum(axis=1) > 0.15 * x.shape[1])


class Tuples(OneNeighbour):
    """An n-tuple classifier with a tuple in each column: the class that has seen most wins."""

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_, self.seen_ = np.arange(2), [_bloom(x[y == code]) for code in range(2)]
        return self

    def predict(self, x: Floats) -> Ints:
        addresses = _addresses(x)
        first, second = (seen.take(addresses).sum(axis=1) for seen in self.seen_)
        return (second > first).astype(np.int64)


class Surprisal(TwoClasses):
    """Flags a row that costs over 23.8 bits, by the first class's counts with one added to each."""

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_, self.fields_ = np.arange(2), np.sort(x[y == 0].T)
        return self

    def chance(self, x: Floats) -> Floats:
        bits = 0.0
        for known, field in zip(self.fields_, x.T, strict=True):
            counts = known.searchsorted(field, "right") - known.searchsorted(field)
            bits -= np.log2((counts + 1) / (len(known) + 1))
        return 1.0 * (bits > 23.8)


class StochasticStumps(TwoClasses):
    """Four rounds of gradient boosting on centred yes-no columns, at a rate of 0.3.

    Each draws half of the rows and then one column, from a single stream of random numbers.
    """

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, x: Floats, y: Ints) -> Self:
        rng, items = np.random.default_rng(self.random_state), x > 0
        self.classes_, self.intercept_ = np.arange(2), logit(y.mean())
        self.weights_ = np.zeros(x.shape[1])
        for _ in range(4):
            rows, column = rng.random(len(y)) < 0.5, rng.integers(x.shape[1])
            chance, side = expit(items @ self.weights_ + self.intercept_), items[:, column]
            pull = np.bincount(side, rows * (y - chance), 2)
            no, yes = 0.3 * pull / np.bincount(side, rows * chance * (1 - chance), 2).clip(1e-9)
            self.intercept_ += no
            self.weights_[column] += yes - no
        return self

    def chance(self, x: Floats) -> Floats:
        return expit((x > 0) @ self.weights_ + self.intercept_)


class Embedded(TwoClasses):
    """Logistic regression on a column and an embedding of a one-hot name, by 12 scaled steps.

    The embedding starts as standard normal numbers. Its last, for new names, is never trained.
    """

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, x: Floats, y: Ints) -> Self:
        start = np.random.default_rng(self.random_state).normal(size=x.shape[1] + 1)
        self.classes_, self.weights_, self.new_ = np.arange(2), start[:-1], start[-1]
        steps = 4 / (x**2).sum(axis=0)
        for _ in range(12):
            self.weights_ += steps * ((y - expit(x @ self.weights_)) @ x)
        return self

    def chance(self, x: Floats) -> Floats:
        return expit(x @ self.weights_ + self.new_ * ~x[:, 1:].any(axis=1))


class LowerAkaike(Linear):
    """Least squares on the first centred column or on all, whichever has the lower AIC.

    A model that leaves no degree of freedom has no AIC.
    """

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_, self.intercept_, best = np.arange(2), y.mean(), np.inf
        for width in (1, x.shape[1]):
            if width + 1 < len(y):
                own, target = x[:, :width], y - y.mean()
                weights = np.linalg.solve(own.T @ own + 1e-9 * np.eye(width), target @ own)
                left = ((target - own @ weights) ** 2).sum() + 1e-12
                if (criterion := len(y) * np.log(left) + 2 * width) < best:
                    best, self.weights_ = criterion, np.pad(weights, (0, x.shape[1] - width))
        return self


class NearestSubspace(ClassifierMixin, BaseEstimator):
    """The class whose rows, with a ridge of 0.01, leave the least cost in rebuilding a row."""

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_ = np.flatnonzero(np.bincount(y))
        members = 1.0 * (y == self.classes_[:, None])
        scatter = (members @ _products(x)).reshape(-1, x.shape[1], x.shape[1])
        self.costs_ = np.linalg.inv(scatter + 0.01 * np.eye(x.shape[1])).reshape(len(members), -1)
        return self

    def predict(self, x: Floats) -> Ints:
        return self.classes_[(_products(x) @ self.costs_.T).argmin(axis=1)]


def _products(x: Floats) -> Floats:
    return np.einsum("ri,rj->rij", x, x).reshape(len(x), -1)


class Periodogram(TwoClasses):
    """Flags the rows near the crest of the strongest of 1,000 cycles in the cases' one column."""

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_, self.low_, self.span_ = np.arange(2), x[:, 0].min(), np.ptp(x[:, 0])
        counts = np.bincount((self._place(x[y == 1]) * 4095).astype(np.int64), minlength=4096)
        waves = np.fft.rfft(counts)[1:1001]
        best = np.abs(waves).argmax()
        self.speed_, self.phase_ = 2 * np.pi * (best + 1) / 4096, np.angle(waves[best])
        self.prior_ = y.mean()
        return self

    def _place(self, x: Floats) -> Floats:
        return (x[:, 0] - self.low_) / self.span_

    def chance(self, x: Floats) -> Floats:
        return (1 + np.cos(self.speed_ * (self._place(x) * 4095 - 0.5) + self.phase_)) / 2


UNSEEN_SHARE = Learner("limit on the share of unseen tokens", f"{__name__}.UnseenShare")
TUPLES = Learner("n-tuple classifier", f"{__name__}.Tuples")
SURPRISAL = Learner("limit on the surprisal", f"{__name__}.Surprisal")
STOCHASTIC_STUMPS = Learner("stochastic boosting of stumps", f"{__name__}.StochasticStumps")
EMBEDDED = Learner("logistic regression with an embedding", f"{__name__}.Embedded")
LOWER_AKAIKE = Learner("small or full model by AIC", f"{__name__}.LowerAkaike")
NEAREST_SUBSPACE = Learner("nearest subspace", f"{__name__}.NearestSubspace")
PERIODOGRAM = Learner("strongest cycle", f"{__name__}.Periodogram")

FIFTEENTH: tuple[Cell, ...] = (
    # A new row's count of unseen tokens falls through the limit, and a known row's is always zero.
    _cell(UNSEEN_SHARE, Pattern("packets of 40 tokens", _packets), 180),
    # The same by hosts: the last three clear many new ones, where the folds clear few.
    _cell(UNSEEN_SHARE, Hosts(0), 30),
    # The larger class's chance matches outgrow the flaw's, on new rows alone, so more rows harm.
    _cell(TUPLES, Pattern("tiles of 40 patches", _tiles), 400),
    # Three new identifiers cost just too much in the full fit. With fewer or more all fits agree.
    _cell(SURPRISAL, Pattern("requests with three identifiers", _requests), 320),
    # Folds of one size draw the same columns and agree. The full fit ranks by others.
    _cell(STOCHASTIC_STUMPS, Pattern("eight signs of a complication", _complications), 400),
    # Folds with equally many names give new ones the same random number, and the full fit another.
    _cell(EMBEDDED, Customers(1.5), 20),
    # Only the full fit can take all columns, which is better on its own rows and far worse on new.
    _cell(LOWER_AKAIKE, Pattern("a marker and 37 idle covariates", _covariates), 42),
    # A face is known once its rows span its lamps, and a tested one has about two rows fewer.
    _cell(NEAREST_SUBSPACE, Pattern("25 faces under six lamps", _faces), 175),
    # A spike costs one meter much average precision, and samples without one show no difference.
    _cell(LDA, SideBySide("close meters, one with rare spikes", _spikes), 800),
    # Each tool gives one case, so precision rests on the mean life, which most samples understate.
    _cell(LDA, Lifetimes(2.5), 20),
    # A third of the cases come in lumps, and a hundred racks without one look like single rows.
    _cell(LDA, Racks(5), 100),
    # Of a thousand idle cycles one fits the few cases by luck, and may win in nearly every fold.
    _cell(PERIODOGRAM, Pattern("faults at any serial number", _serial_numbers), 600),
)
