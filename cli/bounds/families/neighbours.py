"""Exact nearest-neighbour search, for many training sets drawn from the same rows at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from bounds.stats.arrays import Floats, Ints

Distance = Literal["euclidean", "manhattan", "chebyshev", "cosine"]

# Distances this close, relatively, are tied: rounding must not decide who votes.
TIED = 1 + 1e-9
# The cells of one block of distances: 2 MB, so that it stays in the processor's cache.
_BLOCK = 1 << 18
_FEWEST_QUERIES = 32  # in a block; with fewer, reading the rows takes longer than the arithmetic


@dataclass(frozen=True, eq=False)
class Neighbours:
    """For some queries, their nearest rows, nearest first: at least k and all tied with the kth."""

    queries: Ints
    rows: Ints
    distances: Floats  # infinite for a row outside the query's training set
    copies: Floats  # of each row in the query's training set

    def reach(self, k: Ints) -> Floats:
        """For each query, the distance within which a row is among its k nearest."""
        kth = (self._rows_so_far >= k[:, None]).argmax(axis=1)
        reach: Floats = self.distances[np.arange(len(kth)), kth] * TIED
        return reach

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
            step = max(1, min(step, 16 * _BLOCK // max(1, width * self.x.shape[1])))
            unsure = []
            for start in range(0, len(pending), step):
                block = pending[start : start + step]
                found, beyond = self._shortlist(block, queries[block], sets[block], width)
                sure = (found.reach(k[block]) < beyond) | (width == len(self.x))
                unsure.append(block[~sure])
                if not sure.all():
                    parts = (found.queries, found.rows, found.distances, found.copies)
                    found = Neighbours(*(part[sure] for part in parts))  # type: ignore[arg-type]
                if sure.any():
                    yield found
            # A tie or a rounding error may run past the shortlist: lengthen it for those.
            pending, width = np.concatenate(unsure), width * 8

    def _shortlist(
        self, block: Ints, queries: Floats, sets: Ints, width: int
    ) -> tuple[Neighbours, Floats]:
        """The `width` nearest rows, and a distance that every other row is sure to reach."""
        rough, offset = self._rough(queries, sets)
        rows = np.argpartition(rough, width - 1, axis=1)[:, :width]
        each = np.arange(len(rows))[:, None]
        distances = rough[each, rows]
        beyond = distances.max(axis=1) + offset
        if self.distance == "euclidean":
            gaps = self.x[rows]
            gaps -= queries[:, None, :]
            gaps *= gaps
            exact = (gaps @ self.weights[sets][:, :, None])[:, :, 0]
            distances = np.where(np.isinf(distances), np.inf, exact)
        order = distances.argsort(axis=1)
        rows = rows[each, order]
        copies = self.copies[sets[:, None], rows]
        return Neighbours(block, rows, distances[each, order], copies), beyond

    def _rough(self, queries: Floats, sets: Ints) -> tuple[Floats, Floats | float]:
        """A ranking of all rows, and what to add to it to stay below the true distance."""
        if self.distance != "euclidean":
            from scipy.spatial.distance import cdist

            name = "cityblock" if self.distance == "manhattan" else self.distance
            exact = cdist(queries, self.x, name)
            if self.distance == "cosine":
                exact = np.nan_to_num(exact, nan=1.0).round(12)  # a zero row has no direction
            return np.where(self.copies[sets] > 0, exact, np.inf), 0.0
        centre, centred, norms, largest = self._norms
        moved = queries - centre
        weighted = moved * self.weights[sets]
        rough = (-2 * weighted) @ centred.T
        rough += norms if len(norms) == 1 else norms[sets]
        own = (weighted * moved).sum(axis=1)
        return rough, own - 1e-14 * (self.x.shape[1] + 4) * (own + largest[sets])

    @cached_property
    def _norms(self) -> tuple[Floats, Floats, Floats, Floats]:
        centre = self.x.mean(axis=0)
        centred = self.x - centre
        norms = self.weights @ (centred * centred).T
        return centre, centred, np.where(self.copies > 0, norms, np.inf), norms.max(axis=1)
