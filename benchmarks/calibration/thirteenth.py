"""A thirteenth set of cells written to break the default method, without sight of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from benchmarks.calibration.blind import Rows, _mislabelled
from benchmarks.calibration.cell import SMALLER, Cell
from benchmarks.calibration.eleventh import ByCode
from benchmarks.calibration.fourth import TwoClasses
from benchmarks.calibration.learners import LDA, Learner
from benchmarks.calibration.populations import Gaussian, Pattern, dataset, mirrored
from benchmarks.calibration.second import GROUPS
from benchmarks.calibration.twelfth import SHUFFLED_NEIGHBOUR, _cell, _place
from bounds.data.dataset import Dataset
from bounds.stats.arrays import Floats, Ints


def _pairs(families: int, size: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Every pair within a family, and a code for each member on either side."""
    family, left, right = np.indices((families, size, size)).reshape(3, -1)
    codes = np.array([rng.permutation(families * size) for _ in range(2)])
    return np.column_stack([family * size + left, family * size + right]), codes


def _listings(rows: int, rng: np.random.Generator) -> Rows:
    """Two shops each list 10 products in 12 ways. Half of the pairs are of one product."""
    same, codes = _pairs(10, 12, rng)
    other = same.copy()
    other[:, 1] = (same[:, 1] + 12 * rng.integers(1, 10, len(same))) % (10 * 12)
    x = codes[[0, 1], np.vstack([other, same])]
    return x.astype(float), np.repeat([0, 1], len(same))


def _spares(rows: int, rng: np.random.Generator) -> Rows:
    """Each of six brands has 16 machines and 16 spares. Three in ten of such pairs fit."""
    pairs, codes = _pairs(6, 16, rng)
    return codes[[0, 1], pairs].astype(float), (rng.random(len(pairs)) < 0.3).astype(np.int64)


def _logins(rows: int, rng: np.random.Generator) -> Rows:
    """Five fields with 130 usual values each. A fifth are intrusions, with one unusual value."""
    y = (np.arange(rows) % 5 == 0).astype(np.int64)
    x = rng.integers(130, size=(rows, 5))
    x[y == 1, rng.integers(5, size=y.sum())] = rng.integers(130, 260, size=y.sum())
    return np.column_stack([rng.permutation(260)[field] for field in x.T]).astype(float), y


def _subnets(rows: int, rng: np.random.Generator) -> Rows:
    """Two fifths of 50 subnets send only spam, from 40 addresses each."""
    subnet = np.arange(50 * 40) % 50
    x = np.column_stack([rng.permutation(len(subnet)), rng.permutation(50)[subnet]])
    return x.astype(float), (subnet % 5 < 2).astype(np.int64)


def _invoices(rows: int, rng: np.random.Generator) -> Rows:
    """A customer's number, which says nothing, and a check that is wrong in 2% of the rows."""
    y = np.arange(4000) % 2
    x = np.column_stack([rng.permutation(len(y)) // 2, _mislabelled(y, 0.02, rng)])
    return x.astype(float), y


def _blends(rows: int, rng: np.random.Generator) -> Rows:
    """Blends of 33 ingredients in 40 peaks. One in six also has something foreign in it."""
    y = (np.arange(rows) % 6 == 0).astype(np.int64)
    x = rng.gamma(4, size=(rows, 33)) @ rng.exponential(size=(33, 40))
    return x + 5 * y[:, None] * rng.exponential(size=x.shape) + 0.001 * rng.normal(size=x.shape), y


def _attachments(rows: int, rng: np.random.Generator) -> Rows:
    """Seven in ten are copies of 240 harmless files, and the rest are malware, all unlike."""
    place = np.arange(5000)
    y = (place >= 3500).astype(np.int64)
    return rng.permutation(len(y))[np.where(y, place, place % 240), None].astype(float), y


def _barcodes(rows: int, rng: np.random.Generator) -> Rows:
    """Each of 40 species has nine barcodes, whose numbers say nothing about it."""
    barcode = np.arange(6 * 360) % 360
    return rng.permutation(360)[barcode, None].astype(float), barcode % 40


def _meters(y: Ints, distance: float, noise: float, rng: np.random.Generator) -> list[Floats]:
    """Three meters read the same two levels, of which the first shows the class."""
    levels = rng.normal(size=(len(y), 2)) + np.outer(y, [distance, 0])
    return [levels + noise * rng.normal(size=levels.shape) for _ in range(3)]


def _dropouts(rows: int, rng: np.random.Generator) -> Rows:
    """A fifth are cases. The cheapest meter reads far too low on one case in 40."""
    place = np.arange(rows)
    y = (place % 5 == 0).astype(np.int64)
    blocks = _meters(y, 1.5, 0.01, rng)
    blocks[2][place % 200 == 0, 0] = -3
    return np.hstack(blocks), y


def _strips(rows: int, rng: np.random.Generator) -> Rows:
    """A third are cases. Two meters give a level, and a strip shows it in four steps."""
    y = (np.arange(rows) % 3 == 0).astype(np.int64)
    level = rng.normal(size=len(y)) + 1.2 * y
    readings = [*(level + 0.02 * rng.normal(size=(2, len(y)))), np.digitize(level, [-1, 0, 1])]
    return np.column_stack(readings), y


def _panels(rows: int, rng: np.random.Generator) -> Rows:
    """Three panels share a marker. Two add ten idle ones each, and the third their means."""
    y = np.arange(rows) % 2
    marker = rng.normal(size=(len(y), 1)) + 1.5 * y[:, None]
    first, second = rng.normal(size=(2, len(y), 10))
    return np.hstack([marker, first, marker, second, marker, (first + second) / 2]), y


@dataclass(frozen=True)
class SideBySide(Pattern):
    """Blocks that measure the same specimen, so that their learners agree on nearly every row.

    Its rule makes all three blocks.
    """

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        return mirrored(dataset(*self.make(max(2000, 5 * units), rng), 2))


@dataclass(frozen=True)
class Days(Gaussian):
    """Days of 30 specimens. Two meters fail on one day in 14, and a third is a little noisier."""

    def __str__(self) -> str:
        return f"days of 30 on which two fine meters may fail, d = {self.distance:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        groups = np.repeat(np.arange(GROUPS // 2), 30)
        y = rng.integers(2, size=len(groups))
        first, second, rugged = _meters(y, self.distance, 0.01, rng)
        failed = groups % 14 == 13
        first[failed, 0] = second[failed, 0] = -1 + 0.01 * rng.normal(size=failed.sum())
        rugged += 0.15 * rng.normal(size=rugged.shape)
        return mirrored(dataset(np.hstack([first, second, rugged]), y, 2, groups))


def _components(left: Ints, right: Ints, size: int) -> Ints:
    """For each of so many nodes, the lowest one that the links lead to."""
    root = np.arange(size)
    while (apart := root[left] != root[right]).any():
        ends = root[left[apart]], root[right[apart]]
        root[np.maximum(*ends)] = np.minimum(*ends)
        while ((higher := root[root]) != root).any():
            root = higher
    return root


class LinkedRecords(TwoClasses):
    """Two codes match if a chain of known matches joins them, unless they are known not to."""

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_ = np.arange(2)
        self.left_, left = np.unique(x[:, 0], return_inverse=True)
        self.right_, right = np.unique(x[:, 1], return_inverse=True)
        start = len(self.left_) + 1  # the last node of either side is for new codes
        root = _components(left[y == 1], start + right[y == 1], start + len(self.right_) + 1)
        self.matches_ = root[:start, None] == root[start:]
        self.matches_[left, right] = y
        return self

    def chance(self, x: Floats) -> Floats:
        return 1.0 * self.matches_[_place(self.left_, x[:, 0]), _place(self.right_, x[:, 1])]


class Allowlist(TwoClasses):
    """Flags a row if any of its fields has a value that no row of the first class has had."""

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_, self.allowed_ = np.arange(2), [np.unique(field) for field in x[y == 0].T]
        return self

    def chance(self, x: Floats) -> Floats:
        passed = np.arange(len(x))
        for allowed, field in zip(self.allowed_, x.T, strict=True):
            passed = passed[_place(allowed, field[passed]) >= 0]
        return 1.0 - np.bincount(passed, minlength=len(x))


class Reputation(TwoClasses):
    """The share of cases at an address, or else in a subnet of ten rows, or else the prior."""

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_, self.prior_, self.levels_ = np.arange(2), y.mean(), []
        for column, least in ((1, 10), (0, 1)):
            codes, code, counts = np.unique(x[:, column], return_inverse=True, return_counts=True)
            trusted = np.append(counts >= least, False)
            self.levels_.append((column, codes, trusted, np.bincount(code, y) / counts))
        return self

    def chance(self, x: Floats) -> Floats:
        chance = self.prior_
        for column, codes, trusted, shares in self.levels_:
            place = _place(codes, x[:, column])
            chance = np.where(trusted[place], shares[place], chance)
        return chance


class EncodedStump(TwoClasses):
    """A stump on a centred yes-no column and a code's share of cases, without cross-fitting."""

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_ = np.arange(2)
        self.codes_, code, counts = np.unique(x[:, 0], return_inverse=True, return_counts=True)
        self.encoded_ = np.append(np.bincount(code, y) / counts, y.mean())
        best = -1.0
        for column, feature in enumerate((self.encoded_[code], x[:, 1])):
            values = np.unique(feature)
            for cut in (values[1:] + values[:-1]) / 2:
                side = feature > cut
                rows = np.bincount(side)
                shares = np.bincount(side, y) / rows
                if (purity := rows @ shares**2) > best:
                    best, self.column_, self.cut_, self.shares_ = purity, column, cut, shares
        return self

    def chance(self, x: Floats) -> Floats:
        feature = x[:, 1] if self.column_ else self.encoded_[_place(self.codes_, x[:, 0])]
        return np.where(feature <= self.cut_, *self.shares_)


class Residual(TwoClasses):
    """Flags a row further than 0.02 from the principal components of the first class.

    It keeps all components above the noise.
    """

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_, self.mean_ = np.arange(2), x[y == 0].mean(axis=0)
        centred = x[y == 0] - self.mean_
        spreads, axes = np.linalg.eigh(centred.T @ centred)
        self.rest_ = axes[:, spreads < 1e-5]
        return self

    def chance(self, x: Floats) -> Floats:
        return 1.0 * ((((x - self.mean_) @ self.rest_) ** 2).sum(axis=1) > 0.02**2)


class DistinctRows(ByCode):
    """`drop_duplicates()`, and then the share by code, with the prior for a new one."""

    def chances(self, counts: Ints, cases: Floats) -> tuple[Floats, float]:
        first, second = cases < counts, cases > 0
        return second / (1.0 * first + second), second.sum() / (first.sum() + second.sum())


LINKED_RECORDS = Learner("transitive matching", f"{__name__}.LinkedRecords")
ALLOWLIST = Learner("allowlist by field", f"{__name__}.Allowlist")
REPUTATION = Learner("address or else subnet", f"{__name__}.Reputation")
ENCODED_STUMP = Learner("stump on a plain target encoding", f"{__name__}.EncodedStump")
RESIDUAL = Learner("limit on the PCA residual", f"{__name__}.Residual")
DISTINCT_ROWS = Learner("share by code without duplicates", f"{__name__}.DistinctRows")

THIRTEENTH: tuple[Cell, ...] = (
    # The last tenth joins short chains into long ones, which shows only on new pairs that match.
    _cell(LINKED_RECORDS, Pattern("10 products listed in 12 ways", _listings), 400, SMALLER),
    # Spares are not transitive, so the same growth of chains adds false alarms on new pairs.
    _cell(LINKED_RECORDS, Pattern("spares for the machines of six brands", _spares), 500, SMALLER),
    # A row passes only if five values are all known, so the gains of the last tenth multiply.
    _cell(ALLOWLIST, Pattern("logins with five fields", _logins), 400, SMALLER),
    # Many subnets reach ten rows in the last tenth. Only a new address in a known subnet shows it.
    _cell(REPUTATION, Pattern("50 subnets of 40 addresses", _subnets), 500),
    # The leaky code and the sound check fit the sample equally well, but only one fits new rows.
    _cell(ENCODED_STUMP, Pattern("invoices with a number and a check", _invoices), 200),
    # Pure blends just span their ingredients. All fits agree on their own rows and off the span.
    _cell(RESIDUAL, Pattern("blends of 33 ingredients", _blends), 42),
    # Malware overtakes the distinct harmless files in the last tenth, and takes every new file.
    _cell(DISTINCT_ROWS, Pattern("240 harmless files and unique malware", _attachments), 830),
    # A tested row leaves its species a fifth fewer rows, not a tenth, and so for all 40 species.
    _cell(SHUFFLED_NEIGHBOUR, Pattern("40 species of nine barcodes", _barcodes), 400),
    # A third of the samples have no dropout, and show a paired difference with almost no spread.
    _cell(LDA, SideBySide("close meters, one with rare dropouts", _dropouts), 200),
    # Without a failed day the rugged meter looks steadily worse, though it is truly better.
    _cell(LDA, Days(2), 20),
    # Pairing removes most noise, and leaves the bias from ties that only the strip's fits have.
    _cell(LDA, SideBySide("two meters and a strip of four steps", _strips), 100),
    # The pairs differ by overfitting alone, and the panel that looks luckier has the worse fit.
    _cell(LDA, SideBySide("panels that share their one marker", _panels), 600),
)
