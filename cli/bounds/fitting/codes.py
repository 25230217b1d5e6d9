"""Codes, such as a customer or a hospital, of which a new row or group often brings a new one.

How often is told by the rows whose code no other row or group has (Good, 1953).
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from bounds.data.dataset import Dataset
from bounds.fitting.classifier import Classifier
from bounds.stats.arrays import Floats, Ints
from bounds.stats.seeds import generator

_FEWEST = 3  # codes of one holder, for a column to be taken as open to new ones
_RARE = 3  # holders, at most
_MANY = 20
_BLOCK = 2**18  # cells that are sorted at once


class _Codes(NamedTuple):
    columns: Ints
    holders: Ints  # rows by those columns: the rows, or groups, with that code; 0 if it is none
    unseen: Floats  # likewise, a code that no row has


def renew_some(x: Floats, sources: Ints, dataset: Dataset, rng: np.random.Generator) -> None:
    """Turn rare codes in `x` into unseen ones, until those are as common as in new rows.

    Each cell of `x` is from the row that `sources` has in its place. The other rare codes stay,
    since a new row may also bring one that a fit has seen just once.
    """
    for columns, holders, unseen in _codes(dataset, rng):
        rare, cells = (holders > 0) & (holders <= _RARE), sources[:, columns]
        chance = np.sum(holders == 1, axis=0) / rare.sum(axis=0)
        renewed = np.take_along_axis(rare, cells, 0) & (rng.random(cells.shape) < chance)
        x[:, columns] = np.where(renewed, np.take_along_axis(unseen, cells, 0), x[:, columns])


def as_if_new(dataset: Dataset, rows: Ints, seed: int) -> Floats | None:
    """These rows with an unseen code for each that no other holder has, if there are such."""
    x = dataset.x[rows]
    for columns, holders, unseen in _codes(dataset, generator(seed, "codes")):
        x[:, columns] = np.where(holders[rows] == 1, unseen[rows], x[:, columns])
    return None if np.array_equal(x, dataset.x[rows], equal_nan=True) else x


def open_to_chains(dataset: Dataset, classifiers: Iterable[Classifier]) -> str | None:
    """A column of many categories or whole numbers, if code of the user's own may link rows by it.

    Such links can join into long chains within a few more rows, unseen by any mixed probe.
    """
    if not any(each.has_own_code for each in classifiers):
        return None
    for column, cells in zip(dataset.columns, dataset.x.T, strict=True):
        if not (cells % 1 > 0).any() and len(np.unique(cells)) >= _MANY:
            return column.name
    return None


def _codes(dataset: Dataset, rng: np.random.Generator) -> Iterator[_Codes]:
    """Of the columns that are open to new codes, a few at a time."""
    unit = np.arange(len(dataset)) if dataset.groups is None else dataset.groups
    known = np.array([len(each.categories or ()) for each in dataset.columns])
    width = max(_BLOCK // len(dataset), 1)
    for start in range(0, len(known), width):
        decimal = (dataset.x[:, start : start + width] % 1 > 0).any(axis=0)
        columns = start + np.flatnonzero(~decimal | (dataset.groups is not None))
        if len(columns):
            holders, unseen, lone = _sorted_out(dataset.x[:, columns].T, unit, rng)
            unseen = np.where(known[columns], known[columns], unseen.T)
            open_ = lone >= _FEWEST
            yield _Codes(columns[open_], holders[open_].T, unseen[:, open_])


def _sorted_out(columns: Floats, unit: Ints, rng: np.random.Generator) -> tuple[Ints, Floats, Ints]:
    """By cell its holders and a free value beside it; and by column, the codes of one holder.

    A free value is whole where there is room. A decimal of one row is a measurement, and no code.
    """
    by_unit = unit.argsort(kind="stable")
    order = by_unit[columns[:, by_unit].argsort(axis=1, kind="stable")]
    values = np.take_along_axis(columns, order, axis=1)
    steps = np.diff(values, prepend=np.nan, append=np.nan)  # NaN at the ends, and beside a gap
    starts = steps[:, :-1] != 0
    firsts = np.flatnonzero(starts)
    sizes, column = np.diff(firsts, append=values.size), firsts // len(unit)
    codes, whole = values.ravel()[firsts], np.count_nonzero(columns % 1 > 0, axis=1)[column] == 0
    holders = np.add.reduceat((starts | (np.diff(unit[order], prepend=0) != 0)).ravel(), firsts)
    holders *= ~np.isnan(codes) & (whole | (sizes > 1))
    down, up = -steps[:, :-1].ravel()[firsts], steps[:, 1:].ravel()[firsts + sizes - 1]
    step = np.where(np.isnan(up) | (~np.isnan(down) & (rng.random(len(up)) < 0.5)), down, up)
    step = np.where(whole & (np.abs(step) > 1), np.sign(step), step / 2)
    code = np.take_along_axis(starts.cumsum().reshape(values.shape) - 1, order.argsort(axis=1), 1)
    lone = np.bincount(column[holders == 1], minlength=len(columns))
    return holders[code], (codes + step)[code], lone
