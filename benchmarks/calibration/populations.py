"""Populations whose true error can be computed exactly, and samples from them.

Every row has three blocks of columns. The first two are equally informative, so one learner on
each makes a pair with no real difference; the third is weaker. A population is a finite table
that samples are drawn from with replacement, so the error on the whole table is the true error.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bounds.data.dataset import Column, Dataset
from bounds.data.load import load_dataset
from bounds.data.source import Source
from bounds.stats.arrays import Floats, Ints

FEATURES = 4  # in each block of a Gaussian population


def dataset(x: Floats, y: Ints, classes: int, groups: Ints | None = None) -> Dataset:
    columns = tuple(Column(f"x{place}", place + 1) for place in range(x.shape[1]))
    return Dataset(x, y, columns, tuple(map(str, range(classes))), np.arange(len(y)), groups=groups)


def mirrored(table: Dataset) -> Dataset:
    """The rows, and the same again with the first two blocks swapped, which makes them equal."""
    first, second, weak = np.hsplit(table.x, 3)
    groups = table.groups
    return dataset(
        np.vstack([table.x, np.hstack([second, first, weak])]),
        np.tile(table.y, 2),
        len(table.classes),
        None if groups is None else np.concatenate([groups, groups + groups.max() + 1]),
    )


def draw(table: Dataset, units: int, rng: np.random.Generator) -> Dataset:
    """So many independent rows, or groups, whatever classes they turn out to have."""
    if table.groups is None:
        return table.take(rng.integers(len(table), size=units))
    drawn = rng.integers(table.groups.max() + 1, size=units)
    members = [np.flatnonzero(table.groups == group) for group in drawn]
    sample = table.take(np.concatenate(members))
    return replace(sample, groups=np.repeat(np.arange(units), [len(rows) for rows in members]))


@dataclass(frozen=True)
class Gaussian:
    """Classes whose means are `distance` standard deviations apart; half that in the weak block."""

    distance: float
    shares: tuple[float, ...] = (0.5, 0.5)

    def __str__(self) -> str:
        ratio = ":".join(f"{share / min(self.shares):.2g}" for share in self.shares)
        return f"Gaussian {ratio}, d = {self.distance:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        y = self.labels(max(1000, 5 * units))
        x = self.means(y) + rng.normal(size=(len(y), 3 * FEATURES))
        return mirrored(dataset(x, y, len(self.shares)))

    def sample(self, table: Dataset, units: int, rng: np.random.Generator) -> Dataset:
        return draw(table, units, rng)

    def labels(self, count: int) -> Ints:
        return np.repeat(
            np.arange(len(self.shares)), np.rint(np.multiply(self.shares, count)).astype(int)
        )

    def means(self, y: Ints) -> Floats:
        # The corners of a regular simplex with unit edges, turned so that every feature counts.
        turn = np.array([[1, 1, 1, 1], [-1, -1, -1, 1], [1, -1, 1, -1]]) / 2
        corners = np.linalg.qr(turn.T)[0].T / np.sqrt(2)
        block = corners[y] * self.distance
        return np.hstack([block, block, block / 2])


@dataclass(frozen=True)
class Grouped(Gaussian):
    """Groups of one class and of uneven size, whose rows share part of their noise."""

    shared: float = 0.5  # of the variance
    largest: int = 8
    in_time: bool = False

    def __str__(self) -> str:
        order = ", in time" if self.in_time else ""
        return f"{super().__str__()}, groups of 1-{self.largest} sharing {self.shared:.0%}{order}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        labels = self.labels(400)
        groups = np.repeat(np.arange(400), rng.integers(1, self.largest + 1, size=400))
        common = rng.normal(size=(400, 3 * FEATURES))[groups] * np.sqrt(self.shared)
        own = rng.normal(size=common.shape) * np.sqrt(1 - self.shared)
        y = labels[groups]
        return mirrored(dataset(self.means(y) + common + own, y, len(self.shares), groups))

    def sample(self, table: Dataset, units: int, rng: np.random.Generator) -> Dataset:
        sample = draw(table, units, rng)
        return replace(sample, time=np.arange(len(sample))) if self.in_time else sample


@dataclass(frozen=True)
class Series(Gaussian):
    """Rows in time. The table stands for the rows to come, once the last has been forgotten."""

    memory: float = 0.0  # the correlation of neighbouring rows, in noise and in class
    drift: float = 0.0  # how far the rows have moved between the first and the last

    def __str__(self) -> str:
        return f"{super().__str__()}, in time, memory {self.memory:g}, drift {self.drift:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        # The samples are not drawn from this table, so it must be large to stand for them.
        return super().table(4 * units, rng, data)

    def sample(self, table: Dataset, units: int, rng: np.random.Generator) -> Dataset:
        y = rng.choice(len(self.shares), size=units, p=self.shares)
        noise = rng.normal(size=(units, 3 * FEATURES))
        stays = rng.random(units) < self.memory
        for row in range(1, units):
            noise[row] = self.memory * noise[row - 1] + np.sqrt(1 - self.memory**2) * noise[row]
            y[row] = y[row - 1] if stays[row] else y[row]
        x = self.means(y) + noise
        x[:, ::FEATURES] += np.linspace(-self.drift, 0, units)[:, None]
        return replace(dataset(x, y, len(self.shares)), time=np.arange(units))


SOURCES = {
    "banknote_authentication.csv": {},
    "Raisin_Dataset.xlsx": {},
    "german.data": {},
    "vehicle.tsv.gz": {},
    "haberman.data": {},
    "winequality-white.csv": {},
    "ai4i2020.csv": {
        "target": "Machine failure",
        "drop": ("UDI", "Product ID", "TWF", "HDF", "PWF", "OSF", "RNF"),
    },
    "parkinsons.data": {"target": "status", "group": {"column": "name", "pattern": r"(.*)_\d+$"}},
}


@dataclass(frozen=True)
class Real:
    """A file's numeric columns. The second block is another row, or group, of the same class.

    So is the weak block, but for a third of the rows, where it is of any class.
    """

    file: str

    def __str__(self) -> str:
        return self.file

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        rows = load_dataset(Source(path=Path(self.file), **SOURCES[self.file]), data)
        rows = rows.take(np.sort(rng.permutation(len(rows))[:1500]))
        x = rows.x[:, [column.categories is None for column in rows.columns]]
        unit = np.arange(len(rows)) if rows.groups is None else rows.groups
        members = [np.flatnonzero(unit == code) for code in np.unique(unit)]
        label = np.array([rows.y[own[0]] for own in members])
        second, weak = np.empty_like(x), np.empty_like(x)
        for own, code in zip(members, label, strict=True):
            alike = np.flatnonzero(label == code)
            stranger = rng.integers(len(members)) if rng.random() < 1 / 3 else rng.choice(alike)
            second[own] = x[np.resize(members[rng.choice(alike)], len(own))]
            weak[own] = x[np.resize(members[stranger], len(own))]
        # Commonest class first, as in the Gaussian populations.
        present = np.argsort(-rows.counts, kind="stable")[: np.count_nonzero(rows.counts)]
        y = (rows.y[:, None] == present).argmax(axis=1)
        return mirrored(dataset(np.hstack([x, second, weak]), y, len(present), rows.groups))

    def sample(self, table: Dataset, units: int, rng: np.random.Generator) -> Dataset:
        return draw(table, units, rng)


Population = Gaussian | Real
