"""Made-up rows that the fits on the splits and the shipped fit all predict, to be compared.

No held-out row can judge the fit on all rows, which has seen every one of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bounds.data.dataset import Dataset
from bounds.estimators.cv import CrossValidation
from bounds.estimators.split import Sample, Split
from bounds.fitting.codes import renew_some
from bounds.stats.arrays import Floats, Ints
from bounds.stats.seeds import generator

ROWS = 400
FITS = 10
_LEAST_LEFT_OUT = 0.049


@dataclass(frozen=True, eq=False)
class Probes:
    """Rows like those of a data set, each mixed from two parents of one class."""

    x: Floats  # raw cells, as in `Dataset.x`
    parents: Ints  # probes by 2: rows of the data set


def probe_rows(dataset: Dataset, seed: int) -> Probes:
    """Each cell comes from either parent, so categories and gaps stay valid."""
    rng = generator(seed, "probes")
    counts = dataset.counts
    # Halfway to even shares, so that the rate of a rare class is probed too.
    shares = (counts / counts.sum() + (counts > 0) / np.count_nonzero(counts)) / 2
    y = np.searchsorted(shares.cumsum(), (np.arange(ROWS) + 0.5) / ROWS)
    first = rng.integers(counts[y])
    second = (first + 1 + rng.integers(np.maximum(counts[y] - 1, 1))) % counts[y]
    starts = (counts.cumsum() - counts)[y]
    parents = np.argsort(dataset.y, kind="stable")[np.array([first, second]) + starts].T
    from_first = rng.integers(2, size=(ROWS, dataset.x.shape[1]), dtype=bool)
    rows, places = np.unique(parents.ravel(), return_inverse=True)
    x = _afresh(dataset.x[rows], dataset.y[rows], rng)
    x = np.where(from_first, x[places[::2]], x[places[1::2]])
    renew_some(x, np.where(from_first, parents[:, :1], parents[:, 1:]), dataset, rng)
    return Probes(x, parents)


def _afresh(x: Floats, y: Ints, rng: np.random.Generator) -> Floats:
    """Each decimal that no other row of its class has, moved among the values next to it.

    A new row would not repeat it either, and a fit that knows it by heart would hide how it
    treats new ones. Of m values, it passes at most the root of m.
    """
    order = x.argsort(axis=0, kind="stable")
    order = np.take_along_axis(order, y[order].argsort(axis=0, kind="stable"), axis=0)
    values, counts = np.take_along_axis(x, order, axis=0), np.bincount(y)
    size, end = (np.repeat(each, counts)[:, None] for each in (counts, counts.cumsum()))
    place = np.arange(len(x))[:, None] + np.sqrt(size) * rng.uniform(-1, 1, x.shape)
    place = place.clip(end - size, end - 1)
    low, high = (np.take_along_axis(values, f(place).astype(int), 0) for f in (np.floor, np.ceil))
    moved = low * (1 - place % 1) + high * (place % 1)
    steps = np.pad(values[1:] != values[:-1], ((1, 1), (0, 0)), constant_values=True)
    alone = steps[1:] & steps[:-1] & ~np.isnan(values + moved) & (x % 1 > 0).any(axis=0)
    fresh = np.empty_like(x)
    np.put_along_axis(fresh, order, np.where(alone, moved, values), axis=0)
    return fresh


def probed_splits(splits: Sequence[Split]) -> list[int]:
    """The splits whose fits predict the probes: spread over the first shuffles."""
    main = [index for index, split in enumerate(splits) if split.role == "main"]
    count = min(FITS, len(main))
    early = [index for index in main if splits[index].repeat <= splits[main[count - 1]].repeat]
    return [early[place * len(early) // count] for place in range(count)]


def stand_ins(splits: Sequence[Split], sample: Sample, seed: int) -> list[Split]:
    """Folds to be probed in place of resampled splits that cannot show how fits differ.

    One split cannot. Nor can those of `loo`: nearly all their fits are the shipped one, however
    unsteady the learner, and the few others would be missed.
    """
    main = [split for split in splits if split.role == "main"]
    left_out = np.mean([len(sample) if each.train is not None else len(each.test) for each in main])
    if len(main) > 1 and left_out >= _LEAST_LEFT_OUT * len(sample):
        return []
    return CrossValidation(folds=FITS).splits(sample, seed)
