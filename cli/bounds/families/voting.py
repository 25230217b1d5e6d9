"""The vote of the k nearest rows, with a tie rule that ignores class names and row order.

Every row as near as the kth votes. A tied vote goes to the tied class with the nearest row; if
that ties too, to the one with more training rows; and last, to the one whose rows sort first.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bounds.families.blueprint import Poll
from bounds.families.neighbours import TIED, TrainingSets
from bounds.stats.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Electorate:
    """Labelled training sets. `ks` has a row for each k to try and a column for each set."""

    sets: TrainingSets
    y: Ints
    classes: int
    ks: Ints
    class_weight: Floats | None = None

    def predict(self, queries: Floats, sets: Ints) -> Ints:
        """The winning class, by k and query."""
        return self.elect(queries, sets)[0]

    def elect(self, queries: Floats, sets: Ints) -> tuple[Ints, Floats]:
        """The winning class, and each class's share of the vote, by k and query."""
        shares = np.empty((len(self.ks), len(queries), self.classes))
        tied = np.empty(shares.shape, dtype=bool)
        for block, votes, nearest in self._polls(queries, sets):
            shares[:, block] = votes / _over_classes(np.add, votes)
            leading = votes * TIED >= _over_classes(np.maximum, votes)
            nearest = np.where(leading, nearest, np.inf)
            tied[:, block] = nearest <= _over_classes(np.minimum, nearest) * TIED
        winners: Ints = tied.argmax(axis=2)
        undecided = _over_classes(np.add, tied.astype(np.float64)).max(axis=(0, 2)) > 1
        for each in np.unique(sets[undecided]):
            block = np.flatnonzero(undecided & (sets == each))
            order = self._precedence(self.sets.copies[each])
            winners[:, block] = order[tied[:, block][:, :, order].argmax(axis=2)]
        return winners, shares

    def shares(self, queries: Floats, sets: Ints) -> Floats:
        """Each class's share of the vote, by k and query."""
        return self.elect(queries, sets)[1]

    def poll(self) -> tuple[Poll, Ints]:
        """Of one set and one k, with the classes in the order that settles the last tie."""
        order, sets = self._precedence(self.sets.copies[0]), self.sets
        weights = np.ones(self.classes) if self.class_weight is None else self.class_weight[order]
        places = np.argsort(order)[self.y]
        return Poll(sets.x, places, int(self.ks[0, 0]), sets.distance, weights), order

    def _polls(self, queries: Floats, sets: Ints) -> Iterator[tuple[Ints, Floats, Floats]]:
        """Blocks of queries, their votes by k and class, and each class's nearest distance."""
        ks = self.ks[:, sets]
        for found in self.sets.search(queries, sets, ks.max(axis=0)):
            each = np.arange(len(found.queries))
            of_class = self.y[found.rows][:, :, None] == np.arange(self.classes)
            reach = found.reach(ks[:, found.queries]).T
            voters = (found.distances[:, None, :] <= reach[:, :, None]) * found.copies[:, None, :]
            votes = (voters @ of_class.astype(np.float64)).transpose(1, 0, 2)
            if self.class_weight is not None:
                votes = votes * self.class_weight
            # A class with no row on the shortlist has no vote, so its distance is never read.
            yield found.queries, votes, found.distances[each[:, None], of_class.argmax(axis=1)]

    def _precedence(self, copies: Floats) -> Ints:
        sizes = np.bincount(self.y, copies, minlength=self.classes)
        if len(np.unique(sizes)) == len(sizes):
            return np.argsort(-sizes)
        rows = np.repeat(np.arange(len(copies)), copies.astype(np.int64))
        ranks = np.unique(self.sets.x, axis=0, return_inverse=True)[1].ravel()[rows]
        y = self.y[rows]
        by_content = sorted(
            range(self.classes), key=lambda c: (-sizes[c], sorted(ranks[y == c].tolist()))
        )
        return np.array(by_content, dtype=np.int64)


def _over_classes(function: np.ufunc, values: Floats) -> Floats:
    """Reduced along the last axis, which stays. NumPy is slow along so short a one as two."""
    if values.shape[2] == 2:
        reduced: Floats = function(values[:, :, :1], values[:, :, 1:])
    else:
        reduced = function.reduce(values, axis=2, keepdims=True)
    return reduced
