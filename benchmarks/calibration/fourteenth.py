"""A fourteenth set of cells written to break the default method, without sight of it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from benchmarks.calibration.blind import Rows, _mislabelled
from benchmarks.calibration.cell import Cell
from benchmarks.calibration.eleventh import ByCode
from benchmarks.calibration.fifth import Linear
from benchmarks.calibration.fourth import TwoClasses
from benchmarks.calibration.learners import STUMP, Learner
from benchmarks.calibration.populations import Gaussian, Pattern, dataset, mirrored
from benchmarks.calibration.second import GROUPS
from benchmarks.calibration.thirteenth import ALLOWLIST, SideBySide
from benchmarks.calibration.twelfth import SHUFFLED_NEIGHBOUR, _cell
from bounds.data.dataset import Dataset
from bounds.stats.arrays import Floats, Ints


def _alike(name: str, codes: int, cases: int, rows_each: int) -> Pattern:
    """Equally common codes, each with so many cases among so many rows."""

    def make(rows: int, rng: np.random.Generator) -> Rows:
        code, place = np.divmod(np.arange(codes * rows_each), rows_each)
        return code[:, None].astype(float), (place < cases).astype(np.int64)

    return Pattern(name, make)


def _baskets(rows: int, rng: np.random.Generator) -> Rows:
    """Baskets of some of 30 articles, none of which says whether the customer comes back."""
    return (rng.random((4000, 30)) < 0.15).astype(float), np.arange(4000) % 2


def _welds(rows: int, rng: np.random.Generator) -> Rows:
    """Places along a pipe. Two welds in five are corroded, wherever they are."""
    place = np.arange(4000)
    return place[:, None].astype(float), (place % 5 % 3 == 1).astype(np.int64)


def _part_numbers(rows: int, rng: np.random.Generator) -> Rows:
    """Each of 200 parts is kept in one of ten stores, which its number does not show."""
    part = np.arange(rows) % 200
    return rng.permutation(200)[part, None].astype(float), part % 10


def _frames(rows: int, rng: np.random.Generator) -> Rows:
    """Eight fields with 80 usual values each. One frame in 20 is forged, with an unusual value."""
    y = (np.arange(2000) >= 1900).astype(np.int64)
    x = np.column_stack([rng.permutation(len(y)) % 80 for _ in range(8)])
    x[y == 1, rng.integers(8, size=y.sum())] = rng.integers(80, 256, size=y.sum())
    return np.column_stack([rng.permutation(256)[field] for field in x.T]).astype(float), y


def _risk_factors(rows: int, rng: np.random.Generator) -> Rows:
    """Three studies share a marker, and each adds 20 idle candidates of its own."""
    y = np.arange(rows) % 2
    marker = rng.normal(size=(rows, 1)) + y[:, None]
    blocks = [np.hstack([marker, idle]) for idle in rng.normal(size=(3, rows, 20))]
    return np.hstack(blocks), y


def _applicants(rows: int, rng: np.random.Generator) -> Rows:
    """A score that shows the class well, and a name that hardly ever comes twice."""
    y = np.arange(rows) % 2
    return np.column_stack([rng.normal(size=rows) + 3 * y, rng.permutation(rows)]), y


def _destinations(rows: int, rng: np.random.Generator) -> Rows:
    """Parcels go to 60 depots alike, whether or not they are express."""
    express, y = np.divmod(np.arange(2400) % 120, 60)
    return express[:, None].astype(float), y


def _as_text(table: Dataset, width: int) -> Dataset:
    """The last column of each block as text."""
    names = tuple(map(str, range(int(table.x[:, width - 1 :: width].max()) + 1)))
    columns = (
        replace(column, categories=names) if (place + 1) % width == 0 else column
        for place, column in enumerate(table.columns)
    )
    return replace(table, columns=tuple(columns))


@dataclass(frozen=True)
class Named(Pattern):
    """Rows of a number and a text. A text that a fit has not seen sets no column."""

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        return _as_text(super().table(units, rng, data), 2)


@dataclass(frozen=True)
class Foundries(Gaussian):
    """Foundries of 8 castings, known by name alone. Three in ten turn out mostly bad ones."""

    def __str__(self) -> str:
        return "foundries of 8 castings with their name as text"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        groups = np.repeat(np.arange(GROUPS), 8)
        y = _mislabelled((groups % 10 < 3).astype(np.int64), 0.15, rng)
        x = np.column_stack([rng.permutation(GROUPS)[groups] for _ in range(3)])
        return _as_text(mirrored(dataset(x.astype(float), y, 2, groups)), 1)


@dataclass(frozen=True)
class Deliveries(Gaussian):
    """Deliveries of 4 crates that are all spoilt or all sound, whichever of 40 vans brings them."""

    def __str__(self) -> str:
        return "deliveries of 4 crates by 40 like vans"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        groups = np.repeat(np.arange(2 * GROUPS), 4)
        spoilt = np.arange(2 * GROUPS) >= 0.6 * 2 * GROUPS
        vans = np.empty((len(spoilt), 3))
        for own in (spoilt, ~spoilt):
            vans[own] = rng.permuted(np.tile(np.arange(own.sum()) % 40, (3, 1)), axis=1).T
        return mirrored(dataset(vans[groups], spoilt[groups].astype(np.int64), 2, groups))


class SureRules(TwoClasses):
    """Flags a row by any pair of items whose rule has a confidence of 1 and a support of 6 rows."""

    def fit(self, x: Floats, y: Ints) -> Self:
        items = (x > 0).astype(np.float32)
        others, cases = items[y == 0], items[y == 1]
        self.classes_ = np.arange(2)
        self.left_, self.right_ = np.nonzero((others.T @ others == 0) & (cases.T @ cases >= 6))
        return self

    def chance(self, x: Floats) -> Floats:
        return 1.0 * ((x[:, self.left_] > 0) & (x[:, self.right_] > 0)).any(axis=1)


class PurestWindow(TwoClasses):
    """A scan on one column: the longest run of cases is flagged, and the rest get their share."""

    def fit(self, x: Floats, y: Ints) -> Self:
        order = x[:, 0].argsort()
        values = np.concatenate([[-np.inf], x[order, 0], [np.inf]])
        others = np.flatnonzero(np.concatenate([[0], y[order], [0]]) == 0)
        best = np.diff(others).argmax()
        start, end = others[best : best + 2]
        self.classes_, run = np.arange(2), end - start - 1
        self.low_, self.high_ = values[start : start + 2].mean(), values[end - 1 : end + 1].mean()
        self.shares_ = (run + 1) / (run + 2), (y.sum() - run + 1) / (len(y) - run + 2)
        return self

    def chance(self, x: Floats) -> Floats:
        return np.where((self.low_ < x[:, 0]) & (x[:, 0] < self.high_), *self.shares_)


class Strikes(ByCode):
    """Flags every code that has had four cases."""

    def chances(self, counts: Ints, cases: Floats) -> tuple[Floats, float]:
        return (cases >= 4).astype(float), 0.0


class CleanRecord(ByCode):
    """Skip-lot inspection: flags all but the codes with 12 rows or more and no case among them."""

    def chances(self, counts: Ints, cases: Floats) -> tuple[Floats, float]:
        return ((cases > 0) | (counts < 12)).astype(float), 1.0


class Funnel(ByCode):
    """A code's own share if it is outside the 99% limits of a funnel plot, or else the prior."""

    def chances(self, counts: Ints, cases: Floats) -> tuple[Floats, float]:
        prior = cases.sum() / counts.sum()
        outside = (cases - prior * counts) ** 2 > 2.576**2 * counts * prior * (1 - prior)
        return np.where(outside, cases / counts, prior), prior


class Screened(Linear):
    """Least squares on the first scaled column, and the others that add to it at the 1% level."""

    def fit(self, x: Floats, y: Ints) -> Self:
        gram, pull = x.T @ x, (y - y.mean()) @ x
        along = gram[0] / gram[0, 0]
        left = len(y) * y.var() - pull[0] ** 2 / gram[0, 0]
        spread = gram.diagonal() - along * gram[0]
        kept = (pull - along * pull[0]) ** 2 > 2.576**2 * spread * left / len(y)
        kept[0] = True
        self.classes_, self.intercept_, self.weights_ = np.arange(2), y.mean(), np.zeros(x.shape[1])
        self.weights_[kept] = np.linalg.solve(gram[kept][:, kept], pull[kept])
        return self


class ColdStart(TwoClasses):
    """The share under a known one-hot name. New names go to a stump with leaves of 20 rows."""

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_, self.named_ = np.arange(2), y @ x[:, 1:] / x[:, 1:].sum(axis=0)
        self.cut_, self.shares_ = _stump(x[:, 0], y, 20)
        return self

    def chance(self, x: Floats) -> Floats:
        new = np.where(x[:, 0] <= self.cut_, *self.shares_)
        return np.where(x[:, 1:].any(axis=1), x[:, 1:] @ self.named_, new).clip(0, 1)


class RandomPeeling(TwoClasses):
    """`ExtraTreeClassifier(max_features=1)` on one one-hot text.

    It splits off the texts in a random order, so a new text shares the leaf of the last.
    """

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_, self.shares_ = np.arange(2), y @ x / x.sum(axis=0)
        self.last_ = np.random.default_rng(self.random_state).permutation(self.shares_)[-1]
        return self

    def chance(self, x: Floats) -> Floats:
        return np.where(x.any(axis=1), x @ self.shares_, self.last_).clip(0, 1)


def _stump(values: Floats, y: Ints, leaf: int) -> tuple[float, tuple[float, float]]:
    """The purest cut that leaves so many rows on each side, and the shares of the two sides."""
    order, rows = values.argsort(), np.arange(leaf, len(y) - leaf + 1)
    if not len(rows):
        return 0.0, (y.mean(), y.mean())
    cases = y[order].cumsum()[rows - 1]
    left, right = cases / rows, (y.sum() - cases) / (len(y) - rows)
    best = (rows * (len(y) - rows) * (left - right) ** 2).argmax()
    return values[order[rows[best] - 1 : rows[best] + 1]].mean(), (left[best], right[best])


SURE_RULES = Learner("rules with a confidence of 1", f"{__name__}.SureRules")
PUREST_WINDOW = Learner("longest run of cases", f"{__name__}.PurestWindow")
STRIKES = Learner("four strikes", f"{__name__}.Strikes")
CLEAN_RECORD = Learner("skip after a clean record", f"{__name__}.CleanRecord")
FUNNEL = Learner("share outside the funnel", f"{__name__}.Funnel")
SCREENED = Learner("least squares after screening at 1%", f"{__name__}.Screened")
COLD_START = Learner("known name or else a stump", f"{__name__}.ColdStart")
RANDOM_PEELING = Learner("extremely randomised tree", f"{__name__}.RandomPeeling")

FOURTEENTH: tuple[Cell, ...] = (
    # Only the full fit has rows enough to split, which no row with a name from the sample shows.
    _cell(COLD_START, Named("applicants with a score and a name", _applicants), 42),
    # One foundry drawn by lot answers for all new ones, while the fits agree on every known name.
    _cell(RANDOM_PEELING, Foundries(0), 20),
    # A rule that holds by luck survives every fold, so its rows are right together, seven or more.
    _cell(SURE_RULES, Pattern("baskets of 30 idle articles", _baskets), 300),
    # The longest run wins in most folds, and its length sets a precision that new rows do not have.
    _cell(PUREST_WINDOW, Pattern("corroded welds along a pipe", _welds), 600),
    # A fifth case makes all five count as found, so the hits vary far more than their number says.
    _cell(STRIKES, _alike("350 drivers with like records", 350, 3, 10), 1000),
    # The few rows that are passed come from a supplier or two, picked for having shown no fault.
    _cell(CLEAN_RECORD, _alike("60 suppliers with like records", 60, 10, 50), 1000),
    # Nearly all rows tie, and what is left of AUC and precision is the luck of one or two codes.
    _cell(FUNNEL, _alike("100 surgeons with like outcomes", 100, 8, 30), 1000),
    # The pairs differ by a false discovery alone, which gains in the folds what it truly loses.
    _cell(SCREENED, SideBySide("a shared marker and 20 idle candidates", _risk_factors), 400),
    # Each unseen part costs five rows' worth of error, and nothing in the sample counts those.
    _cell(SHUFFLED_NEIGHBOUR, Pattern("200 parts in ten stores", _part_numbers), 1000),
    # Each unseen value raises a quarter as many false alarms as there are cases, or there is none.
    _cell(ALLOWLIST, Pattern("frames with eight fields", _frames), 500),
    # A clean record passes four groups or more at once, so even the groups do not vary one by one.
    _cell(CLEAN_RECORD, Deliveries(0), 150),
    # A depot with a clear lead is right on all its rows, and one with a narrow lead on hardly any.
    _cell(STUMP, Pattern("parcels for 60 depots", _destinations), 1000),
)
