"""A sixteenth set of cells written to break the default method, without sight of it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from benchmarks.calibration.blind import Rows
from benchmarks.calibration.cell import Cell
from benchmarks.calibration.eleventh import _measured
from benchmarks.calibration.fifteenth import LOWER_AKAIKE, StochasticStumps
from benchmarks.calibration.fourteenth import _stump
from benchmarks.calibration.fourth import TwoClasses
from benchmarks.calibration.learners import LDA, Learner
from benchmarks.calibration.populations import Gaussian, Pattern, dataset, mirrored
from benchmarks.calibration.second import GROUPS
from benchmarks.calibration.thirteenth import ALLOWLIST, SideBySide
from benchmarks.calibration.twelfth import _cell, _place
from bounds.data.dataset import Dataset
from bounds.stats.arrays import Floats, Ints


def _unit_spectra(name: str, every: int, shifts: tuple[float, ...]) -> Pattern:
    """Spectra of eight bands, scaled to unit length. One in so many is a case."""

    def make(rows: int, rng: np.random.Generator) -> Rows:
        y = (np.arange(rows) % every == 0).astype(np.int64)
        x = 8 + rng.normal(size=(rows, 8))
        x[:, : len(shifts)] += np.outer(y, shifts)
        return x / np.linalg.norm(x, axis=1, keepdims=True), y

    return Pattern(name, make)


def _applications(rows: int, rng: np.random.Generator) -> Rows:
    """Two identifiers that hardly come twice, and one of three brokers. One broker is a cheat."""
    place = np.arange(600)
    broker = place % 3
    y = (rng.random(len(place)) < np.where(broker == 0, 0.95, 0.05)).astype(np.int64)
    return np.column_stack([place, place, broker]).astype(float), y


def _repairs(rows: int, rng: np.random.Generator) -> Rows:
    """Three identifiers, and one of 12 workshops. In each, half of the repairs fail."""
    workshop, y = np.divmod(np.arange(4800) % 24, 2)
    identifiers = [rng.permutation(len(y)) for _ in range(3)]
    return np.column_stack([*identifiers, workshop]).astype(float), y


def _blood_panels(rows: int, rng: np.random.Generator) -> Rows:
    """Thirty skewed analytes. A quarter are ill, and their values scatter a little more."""
    y = (np.arange(rows) % 4 == 0).astype(np.int64)
    return np.exp(rng.normal(size=(rows, 30)) * (1 + 0.3 * y[:, None])), y


def _gene_lists(rows: int, rng: np.random.Generator) -> Rows:
    """A fifth of isolates are virulent. Each of 120 genes is in 55% of these and 30% of others."""
    y = (np.arange(rows) % 5 == 0).astype(np.int64)
    return (rng.random((rows, 120)) < np.where(y, 0.55, 0.3)[:, None]).astype(float), y


def _status_codes(rows: int, rng: np.random.Generator) -> Rows:
    """One unit in 125 is faulty, and a fifth of those report another status than the usual."""
    place = np.arange(5000)
    return (place % 625 == 0)[:, None].astype(float), (place % 125 == 0).astype(np.int64)


def _add_ons(rows: int, rng: np.random.Generator) -> Rows:
    """Three kits share a marker. Of their 37 further assays, those of the third are all idle."""
    y = np.arange(rows) % 2
    marker = rng.normal(size=(rows, 1)) + 1.5 * y[:, None]
    assays = rng.normal(size=(3, rows, 37))
    assays[:2] += 3 * y[:, None]
    return np.hstack([np.hstack([marker, own]) for own in assays]), y


def _stains(rows: int, rng: np.random.Generator) -> Rows:
    """Twelve tissues with a faint stain each. Two scanners give its depth, and a third a yes-no."""
    y = np.arange(rows) % 12
    depth = rng.normal(size=(rows, 12)) + 1.2 * np.eye(12)[y]
    return np.hstack([*(depth + 0.02 * rng.normal(size=(2, rows, 12))), depth > 0.6]), y


def _residues(rows: int, rng: np.random.Generator) -> Rows:
    """Nine pesticides in 2% of rows each. The third detector sees each in one clean row of 500."""
    kind = np.arange(rows) % 500
    y, peaks = np.where(kind < 90, 1 + kind % 9, 0), np.eye(10)[:, 1:]
    levels = rng.normal(size=(rows, 9)) + 4 * peaks[y]
    blocks = levels + 0.01 * rng.normal(size=(3, rows, 9))
    blocks[2] += 8 * peaks[np.maximum(kind - 490, 0)]
    return np.hstack(blocks), y


@dataclass(frozen=True)
class Words(Pattern):
    """Rows whose columns are all text."""

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        table = super().table(units, rng, data)
        names = tuple(map(str, range(int(table.x.max()) + 1)))
        return replace(table, columns=tuple(replace(c, categories=names) for c in table.columns))


@dataclass(frozen=True)
class ManySideBySide(Pattern):
    """As `SideBySide`, with any number of classes."""

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        x, y = self.make(max(2000, 5 * units), rng)
        return mirrored(dataset(x, y, y.max() + 1))


@dataclass(frozen=True)
class Centres(Gaussian):
    """Centres of 50 referrals, half of them ill. One centre in 11 sends only plain cases."""

    def __str__(self) -> str:
        return f"centres of 50, one in 11 with plain cases, d = {self.distance:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        groups = np.repeat(np.arange(110), 50)
        y = np.arange(len(groups)) % 2
        apart = np.where(groups % 11 == 0, 12, self.distance)
        return _measured(np.outer((y - 0.5) * apart, [1, 0]), y, groups, rng)


@dataclass(frozen=True)
class Wells(Gaussian):
    """Wells of 25 samples, a fifth of them unfit. One in six reads high, and most such are foul."""

    def __str__(self) -> str:
        return f"wells of 25, one in six of which reads high, d = {self.distance:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        groups = np.repeat(np.arange(GROUPS - GROUPS % 30), 25)
        high, foul = groups % 30 < 5, groups % 30 < 4
        y = np.where(high, foul, np.arange(len(groups)) % 5 == 0).astype(np.int64)
        return _measured(np.outer(high, [self.distance, 0]), y, groups, rng)


class InDomain(TwoClasses):
    """A model with an applicability domain, outside which it gives the prior.

    The domain is a limit on the PCA residual of the columns and their squares. A row that is on
    file gets its recorded class.
    """

    def learn(self, x: Floats, y: Ints) -> None:
        raise NotImplementedError

    def modelled(self, x: Floats) -> Floats:
        raise NotImplementedError

    def fit(self, x: Floats, y: Ints) -> Self:
        terms = np.hstack([x, x**2])
        self.classes_, self.prior_, self.mean_ = np.arange(2), y.mean(), terms.mean(axis=0)
        terms -= self.mean_
        spreads, axes = np.linalg.eigh(terms.T @ terms)
        self.rest_ = axes[:, spreads < 1e-6]
        self.keys_, first = np.unique(x.sum(axis=1), return_index=True)
        self.labels_ = y[first]
        self.learn(x, y)
        return self

    def chance(self, x: Floats) -> Floats:
        residual = (np.hstack([x, x**2]) - self.mean_) @ self.rest_
        chance = np.where((np.abs(residual) < 1e-3).all(axis=1), self.modelled(x), self.prior_)
        place = _place(self.keys_, x.sum(axis=1))
        return np.where(place < 0, chance, self.labels_[place])


class StumpInDomain(InDomain):
    """Its model is a stump on the first column, with leaves of 20 rows."""

    def learn(self, x: Floats, y: Ints) -> None:
        self.cut_, self.shares_ = _stump(x[:, 0], y, 20)

    def modelled(self, x: Floats) -> Floats:
        return np.where(x[:, 0] <= self.cut_, *self.shares_)


class BoostingInDomain(InDomain):
    """Its model is `StochasticStumps`."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def learn(self, x: Floats, y: Ints) -> None:
        self.model_ = StochasticStumps(self.random_state).fit(x, y)

    def modelled(self, x: Floats) -> Floats:
        return self.model_.chance(x)


class LinkedOrChaid(TwoClasses):
    """On one-hot texts: the share of cases under any rare value of a row, or else a CHAID split.

    The split is by the one text with common values. It takes a parent of 30 rows, and a value
    that it does not know stays at the root.
    """

    def fit(self, x: Floats, y: Ints) -> Self:
        counts = x.sum(axis=0)
        self.classes_, self.prior_, shares = np.arange(2), y.mean(), y @ x / counts
        rare, split = counts < 4, (counts >= 4) & (len(y) >= 30)
        self.sums_ = np.column_stack([rare, rare * shares, split, split * shares])
        return self

    def chance(self, x: Floats) -> Floats:
        links, linked, leaves, leaf = (x @ self.sums_).T
        unlinked = np.where(leaves > 0, leaf, self.prior_)
        return np.where(links > 0, linked / links.clip(1), unlinked).clip(0, 1)


class LinkedOrWorst(TwoClasses):
    """The class on file under any identifier, or else a balanced stump on the last, one-hot code.

    An unknown code stays at the root.
    """

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_, self.labels_ = np.arange(2), y
        self.files_ = [np.unique(field, return_index=True) for field in x.T[:-1]]
        self.codes_, code = np.unique(x[:, -1], return_inverse=True)
        others, cases = (np.bincount(code, own) / max(own.sum(), 1) for own in (1 - y, y))
        mass = others + cases
        best = ((cases - others) ** 2 / (mass * (2 - mass)).clip(1e-9)).argmax()
        self.shares_ = np.full(len(mass) + 1, (1 - cases[best]) / max(2 - mass[best], 1e-9))
        self.shares_[[best, -1]] = cases[best] / mass[best], 0.5
        return self

    def chance(self, x: Floats) -> Floats:
        chance = self.shares_[_place(self.codes_, x[:, -1])]
        for (known, rows), field in zip(self.files_, x.T[:-1], strict=True):
            place = known.searchsorted(field).clip(max=len(known) - 1)
            chance = np.where(known[place] == field, self.labels_[rows[place]], chance)
        return chance


class ReferenceRanges(TwoClasses):
    """Flags a row with any value outside the central 95% of all rows, by order statistics.

    The limits have the rank 0.025 (n + 1), rounded down, from either end. Rank 0 is no limit.
    """

    def fit(self, x: Floats, y: Ints) -> Self:
        rank, endless = (len(y) + 1) // 40, np.full(x.shape[1], np.inf)
        ordered = np.vstack([-endless, np.sort(x, axis=0), endless])
        self.classes_, self.low_, self.high_ = np.arange(2), ordered[rank], ordered[-1 - rank]
        return self

    def chance(self, x: Floats) -> Floats:
        return 1.0 * ((x < self.low_) | (x > self.high_)).any(axis=1)


class Signature(TwoClasses):
    """Flags a row by the first of the centred yes-no columns that the most cases have."""

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_, self.column_ = np.arange(2), (x[y == 1] > 0).sum(axis=0).argmax()
        return self

    def chance(self, x: Floats) -> Floats:
        return 1.0 * (x[:, self.column_] > 0)


STUMP_IN_DOMAIN = Learner("stump within its domain", f"{__name__}.StumpInDomain")
BOOSTING_IN_DOMAIN = Learner("boosting within its domain", f"{__name__}.BoostingInDomain")
LINKED_OR_CHAID = Learner("linked record or else CHAID", f"{__name__}.LinkedOrChaid")
LINKED_OR_WORST = Learner("linked record or else one code", f"{__name__}.LinkedOrWorst")
REFERENCE_RANGES = Learner("reference ranges by rank", f"{__name__}.ReferenceRanges")
SIGNATURE = Learner("signature shared by the cases", f"{__name__}.Signature")

SIXTEENTH: tuple[Cell, ...] = (
    # Only a fit on every row splits, which shows on new rows of exactly unit length alone.
    _cell(STUMP_IN_DOMAIN, _unit_spectra("unit spectra with one telling band", 2, (4,)), 40),
    # Folds of one size draw the same bands and the full fit others, which only such rows show.
    _cell(BOOSTING_IN_DOMAIN, _unit_spectra("unit spectra with a shifted band", 4, (2, -2)), 120),
    # The full fit's split shows only where two texts are new at once and the third is known.
    _cell(LINKED_OR_CHAID, Words("applications through three brokers", _applications), 30),
    # A workshop stands out by luck, and the records hide how much the fits differ over which.
    _cell(LINKED_OR_WORST, Pattern("repairs with three identifiers", _repairs), 250),
    # Only the full fit has limits. No value of the sample is beyond them, but most new rows are.
    _cell(REFERENCE_RANGES, Pattern("panels of 30 skewed analytes", _blood_panels), 39),
    # One gene is in all seven cases by luck. The count of found cases is near uniform, from 0 to 7.
    _cell(SIGNATURE, Pattern("isolates with 120 accessory genes", _gene_lists), 35),
    # In a quarter of the samples all rows tie and none is flagged, though MCC is truly 0.45.
    _cell(ALLOWLIST, Pattern("a status that few faults change", _status_codes), 900),
    # The kits agree in every fold, and their full fits on their own rows, but not on new ones.
    _cell(LOWER_AKAIKE, SideBySide("kits that share a marker", _add_ons), 40),
    # Ties change the small-sample bias of average precision, alike in all twelve paired classes.
    _cell(LDA, ManySideBySide("twelve stains by depth or by yes-no", _stains), 84),
    # Each class pays for a rare false peak in one detector, and the sample shows half of them.
    _cell(LDA, ManySideBySide("nine residues, one detector with ghosts", _residues), 400),
    # The rare groups are the easy ones, so a sample without them is steadily too gloomy.
    _cell(LDA, Centres(1), 20),
    # The cases lie in all wells but the alarms in about three, which are often all true ones.
    _cell(LDA, Wells(8), 20),
)
