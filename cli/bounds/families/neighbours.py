"""Exact nearest-neighbour search, for many training sets drawn from the same rows at once."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from bounds.stats.arrays import Floats, Ints, Mask

Distance = Literal["euclidean", "manhattan", "chebyshev", "cosine"]

# Distances this close, relatively, are tied: rounding must not decide who votes.
TIED = 1 + 1e-9
# The cells of one block of distances: 1 MB, so that it stays in the processor's cache.
_BLOCK = 1 << 17
_FEWEST_QUERIES = 32  # in a block; with fewer, reading the rows takes longer than the arithmetic


@dataclass(frozen=True, eq=False)
class Neighbours:
    """For some queries, their nearest rows, nearest first: at least k and all tied with the kth."""

    queries: Ints
    rows: Ints
    distances: Floats  # infinite for a row outside the query's training set
    copies: Floats  # of each row in the query's training set

    def reach(self, k: Ints) -> Floats:
        """For each query, the last axis of `k`, the distance that its k nearest rows are within."""
        kth = (self._rows_so_far >= k[..., None]).argmax(axis=-1)
        reach: Floats = self.distances[np.arange(len(self.queries)), kth] * TIED
        return reach

    def only(self, kept: Mask) -> "Neighbours":
        return Neighbours(
            self.queries[kept], self.rows[kept], self.distances[kept], self.copies[kept]
        )

    @cached_property
    def _rows_so_far(self) -> Floats:
        return self.copies.cumsum(axis=1)


@dataclass(frozen=True, eq=False)
class TrainingSets:
    """Each set holds so many copies of each row, and weighs each squared feature difference."""

    x: Floats
    copies: Floats  # sets by rows
    weights: Floats  # sets by features; only the euclidean distance takes any but ones
    distance: Distance = "euclidean"

    def search(self, queries: Floats, sets: Ints, k: Ints) -> Iterator[Neighbours]:
        """The k nearest rows of each query within its own set, in blocks of bounded memory."""
        pending = np.arange(len(queries))
        width = int(k.max(initial=1)) + 4
        while len(pending):
            width = min(width, len(self.x))
            step = max(_FEWEST_QUERIES, _BLOCK // len(self.x))
            step = max(1, min(step, 32 * _BLOCK // max(1, width * self.x.shape[1])))
            unsure = []
            for start in range(0, len(pending), step):
                block = pending[start : start + step]
                found, beyond = self._shortlist(block, queries[block], sets[block], width)
                sure = (found.reach(k[block]) < beyond) | (width == len(self.x))
                unsure.append(block[~sure])
                if not sure.all():
                    found = found.only(sure)
                if sure.any():
                    yield found
            # A tie or a rounding error may run past the shortlist: lengthen it for those.
            pending, width = np.concatenate(unsure), width * 8

    def _shortlist(
        self, block: Ints, queries: Floats, sets: Ints, width: int
    ) -> tuple[Neighbours, Floats]:
        """The `width` nearest rows, and a distance that every other row is sure to reach."""
        ranking, offset, error = self._rough(queries, sets)
        each = np.arange(len(queries))[:, None]
        rows = _smallest(ranking, width)
        rows = rows[each, ranking[each, rows].argsort(axis=1)]
        distances = np.maximum(ranking[each, rows] + offset, 0)
        beyond = distances[:, -1] - error[:, 0]
        if self.distance == "euclidean":
            # Where rounding could make or break a tie, or swap two rows, measure again exactly.
            close = (distances[:, 1:] < (distances[:, :-1] + 2 * error) * TIED).any(axis=1)
            gaps = self.x[rows[close]] - queries[close, None, :]
            exact = ((gaps * gaps) @ self.weights[sets[close], :, None])[:, :, 0]
            exact[np.isinf(distances[close])] = np.inf
            order = each[: len(exact)], exact.argsort(axis=1)
            distances[close], rows[close] = exact[order], rows[close][order]
        return Neighbours(block, rows, distances, self.copies[sets[:, None], rows]), beyond

    def _rough(self, queries: Floats, sets: Ints) -> tuple[Floats, Floats, Floats]:
        """A ranking of all rows; what makes it a distance; and how far off that may be."""
        if self.distance != "euclidean":
            from scipy.spatial.distance import cdist

            name = "cityblock" if self.distance == "manhattan" else self.distance
            exact, none = cdist(queries, self.x, name), np.zeros((len(queries), 1))
            if self.distance == "cosine":
                exact = np.nan_to_num(exact, nan=1.0).round(12)  # a zero row has no direction
            return np.where(self.copies[sets] > 0, exact, np.inf), none, none
        centre, columns, norms, largest = self._norms
        moved = queries - centre
        weighted = moved * self.weights[sets]
        ranking = (-2 * weighted) @ columns
        edges = [0, *(np.flatnonzero(sets[1:] != sets[:-1]) + 1).tolist(), len(sets)]
        if len(edges) > _FEWEST_QUERIES:
            ranking += norms[sets]
        else:  # long stretches of one set each, as folds give, need no copy of its norms
            for start, end in pairwise(edges):
                ranking[start:end] += norms[sets[start]]
        own = (weighted * moved).sum(axis=1, keepdims=True)
        return ranking, own, 1e-14 * (self.x.shape[1] + 4) * (own + largest[sets, None])

    @cached_property
    def _norms(self) -> tuple[Floats, Floats, Floats, Floats]:
        centre = self.x.mean(axis=0)
        columns = np.subtract(self.x.T, centre[:, None], order="C")
        norms = self.weights @ (columns * columns)
        return centre, columns, np.where(self.copies > 0, norms, np.inf), norms.max(axis=1)


def _smallest(values: Floats, count: int) -> Ints:
    """The columns of each row's `count` smallest values, in no order."""
    rows, columns = values.shape
    size = math.isqrt(columns // count)
    if size < 3:
        return np.argpartition(values, count - 1, axis=1)[:, :count]
    # A minimum is far quicker than a selection, and the groups with the smallest minima hold them.
    groups = columns // size
    minima = values[:, : groups * size].reshape(rows, size, groups).min(axis=1)
    members = _smallest(minima, count)[:, :, None] + groups * np.arange(size)
    left_over = np.broadcast_to(np.arange(groups * size, columns), (rows, columns % size))
    candidates = np.hstack([members.reshape(rows, -1), left_over])
    each = np.arange(rows)[:, None]
    best = np.argpartition(values[each, candidates], count - 1, axis=1)[:, :count]
    smallest: Ints = candidates[each, best]
    return smallest
