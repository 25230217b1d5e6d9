"""How the fits on the splits differ from each other, and from the fit on all rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bounds.estimators.traits import FoldFits
from bounds.inference.trials import Trials
from bounds.metrics.error import Error
from bounds.metrics.metric import Metric
from bounds.metrics.prediction import Prediction, viewed
from bounds.stats import spread
from bounds.stats.arrays import Floats, Ints, Mask
from bounds.stats.limits import ratio
from bounds.stats.spread import Spread, Squares
from bounds.store.probes import ProbePredictions

_NEARLY_ALL = 0.95


@dataclass(frozen=True, eq=False, kw_only=True)
class Probed:
    """The classes that one classifier's fits give the probe rows."""

    truth: Ints  # by probe: that of its parents
    by_fits: Ints  # by probed fit and probe
    by_shipped: Ints  # by probe
    parents: Ints | None = None  # by probe: the two rows that it is mixed from
    read: Callable[[], Prediction] | None = None  # with scores: the shipped fit's, then each fit's
    metric: Metric = Error()  # noqa: RUF009 (frozen); it says what counts against a fit

    @cached_property
    def changes(self) -> NDArray[np.int8]:
        """By probed fit and probe: the shipped fit's loss less its own."""
        own, theirs = (
            self.metric.counts_against(e, self.truth) for e in (self.by_shipped, self.by_fits)
        )
        return np.asarray(own.astype(np.int8) - theirs)

    @property
    def rates(self) -> Floats:
        """By probe: the mean loss of the probed fits."""
        return np.asarray(self.metric.counts_against(self.by_fits, self.truth).mean(axis=0))

    @cached_property
    def deviations(self) -> NDArray[np.signedinteger]:
        return spread.deviations(self.changes)

    @cached_property
    def unlike(self) -> Floats:
        return spread.unlike(self.changes)

    def recoded(self, view: Callable[[Prediction], Prediction]) -> "Probed":
        """With some classes taken as one."""
        truth, by_fits, by_shipped = (
            view(Prediction(each)).labels for each in (self.truth, self.by_fits, self.by_shipped)
        )
        read = self.read and viewed(self.read, view)
        return replace(self, truth=truth, by_fits=by_fits, by_shipped=by_shipped, read=read)

    def among(self, rows: Mask) -> "Probed":
        """Those mixed from two of these rows, if any: one with another parent is like neither."""
        if self.parents is None or not (kept := rows[self.parents].all(axis=1)).any():
            return self
        of_all_fits = np.tile(kept, len(self.by_fits) + 1)
        return replace(
            self,
            read=self.read and viewed(self.read, lambda said: said.take(of_all_fits)),
            parents=None,
            truth=self.truth[kept],
            by_fits=self.by_fits[:, kept],
            by_shipped=self.by_shipped[kept],
        )


def probed_in(
    probes: ProbePredictions, y: Ints, own_code: Sequence[bool] = ()
) -> list[Probed | FoldFits]:
    """By classifier, what its fits said or else why that is not known."""
    truth = y[probes.parents[:, 0]]

    def of(place: int) -> Probed | FoldFits:
        if not probes.known[place]:
            return "unprobed_fits" if probes.failed[place] else "fold_fits"
        shipped, read = probes.shipped[place], probes.reads[place] if probes.reads else None
        if own_code and own_code[place]:
            scores = read and read().scores
            if shows_nothing(shipped, None if scores is None else scores[: len(shipped)].T):
                return "unprobed_fits"
        said = probes.predicted[place]
        return Probed(
            truth=truth, by_fits=said, by_shipped=shipped, parents=probes.parents, read=read
        )

    return [of(place) for place in range(len(probes.known))]


def shows_nothing(labels: Ints, scores: Floats | None) -> bool:
    """Whether a fit gives nearly every probe one class and one score. `scores` is by class first.

    A library's fit that does so only guesses. Other code may tell made-up rows from new ones, as
    a check of ranges or of its domain does.
    """
    said = labels[None] if scores is None else np.vstack([labels, np.nan_to_num(scores)])
    usual = np.median(said, axis=1, keepdims=True)
    return bool(np.all(said == usual, axis=0).mean() >= _NEARLY_ALL)


# Of a guess that was named, not fitted: nothing about it varies.
FIXED = Probed(truth=np.zeros(1, int), by_fits=np.zeros((1, 1), int), by_shipped=np.zeros(1, int))


@dataclass(frozen=True, eq=False)
class Refits:
    """The fits of one classifier, on its own splits."""

    trials: Trials
    wrong: Floats  # by trial
    probes: Probed | FoldFits

    @property
    def probed(self) -> Probed | None:
        return None if isinstance(self.probes, str) else self.probes

    @property
    def is_constant(self) -> bool:
        """Whether the shipped fit is seen to give every probe the same class."""
        return self.probed is not None and not np.ptp(self.probed.by_shipped)

    @property
    def was_fitted(self) -> bool:
        """Whether several fits met the probes, as those of a named guess do not."""
        return self.probed is not None and len(self.probed.by_fits) > 1

    @cached_property
    def surprises(self) -> Floats:
        """By main trial: the loss, less what the other fits lead one to expect."""
        trials, main = self.trials, self.trials.main
        return spread.surprises(
            self.wrong[None, main], trials.row[main], trials.truth[main]
        ).ravel()

    def resembles(self, other: "Refits") -> bool:
        """Whether they met the same splits and probes, so that what they share cancels."""
        shapes = [each.probed and each.probed.by_fits.shape for each in (self, other)]
        return shapes[0] == shapes[1] and self.trials is other.trials


class Measurement:
    """The spread of a rate to which each row, if it is always wrong, adds so much."""

    def __init__(self, refits: Sequence[Refits], row_weights: Floats) -> None:
        kinds: list[list[int]] = []
        for place, each in enumerate(refits):
            kind = next((own for own in kinds if each.resembles(refits[own[0]])), None)
            kinds.append([place]) if kind is None else kind.append(place)
        count = len(refits)
        self._sums: dict[str, list[Squares]] = {name: [] for name in _SUMS}
        signed = np.zeros((len(_SIGNED), count))
        for places in kinds:
            alike = [refits[place] for place in places]
            sums, signed[:, places] = _measure(alike, row_weights)
            for name, own in sums.items():
                self._sums[name] += [_among(each, places, count) for each in own]
        self._own = {
            name: spread.of_each(sums) if sums else np.zeros(count)
            for name, sums in self._sums.items()
        }
        probed = np.array([each.probed is not None for each in refits], dtype=np.float64)
        variances = {name: self._own[name] for name in _SUMS[:-1]}
        self.of_each = Spread(**variances, **dict(zip(_SIGNED, signed, strict=True)), probed=probed)

    def of_pairs(self, a: Ints, b: Ints) -> Spread:
        """Of a minus b."""
        own, variances = self.of_each, {}
        for name, sums in self._sums.items():
            each, both = self._own[name], spread.shared(sums, a, b) if sums and len(a) else 0
            variances[name] = np.round(each[a] + each[b] - 2 * both, 14)
        probed = (own.probed[a] + own.probed[b]) / 2
        unlike = np.minimum(np.hypot(own.unlike[a], own.unlike[b]), variances.pop("moved"))
        gaps = {name: getattr(own, name)[a] - getattr(own, name)[b] for name in _SIGNED[1:]}
        return Spread(**variances, **gaps, unlike=unlike, probed=probed)


# The last is the most that `unlike` can be: the mean square of how far each probe has moved.
_SUMS = ("in_splits", "on_probes", "of_a_row", "apart", "moved")
_SIGNED = ("unlike", "shift", "easier", "skew")


def _measure(alike: list[Refits], row_weights: Floats) -> tuple[dict[str, list[Squares]], Floats]:
    """The sums of squares by their names, and then what `_SIGNED` names."""
    trials, probed = alike[0].trials, [each.probed for each in alike if each.probed]
    row, split = trials.row[trials.main], trials.split[trials.main]
    tested = row_weights * (trials.times_tested > 0)
    surprises, weights = [each.surprises for each in alike], row_weights[row]
    sums, times = {}, trials.times_tested[row]
    if not trials.design.traits.ordered:  # the rows of a period share more than their fit
        sums["in_splits"] = spread.in_splits(surprises, weights, split, trials.kin, tested.sum())
    if trials.tests_often:
        sums["of_a_row"] = spread.of_a_row(surprises, weights, times)
    if not probed:
        return sums, np.zeros((len(_SIGNED), len(alike)))
    skew = spread.skew(surprises, weights, times) if trials.tests_often else np.zeros(len(alike))
    held_out = [each.wrong[trials.main] @ (weights / times) for each in alike]
    truth = probed[0].truth
    of_class = np.bincount(trials.outline.y, tested, truth.max() + 1)
    weights = of_class[truth] / np.bincount(truth)[truth]
    weights *= ratio(of_class.sum(), weights.sum())  # there may be more classes than probes
    changes = [each.changes for each in probed]
    sums["on_probes"] = spread.on_probes([each.deviations for each in probed], weights)
    if not trials.tests_often:
        sums["apart"] = spread.apart(changes, weights)
    moved, fits = [one.sum(axis=0, dtype=np.int16) for one in changes], len(changes[0])
    sums["moved"] = [Squares(moved, weights / fits**2)]
    unlike = [max(each.unlike @ weights, 0) for each in probed]
    easier = held_out - np.array([each.rates @ weights for each in probed])
    easier *= alike[0].was_fitted
    return sums, np.array([unlike, [one @ weights / fits for one in moved], easier, skew])


def _among(squares: Squares, places: list[int], count: int) -> Squares:
    """The other classifiers have no part in these terms."""
    if len(places) == count:
        return squares
    own, nothing = dict(zip(places, squares.terms, strict=True)), np.zeros_like(squares.terms[0])
    return Squares([own.get(place, nothing) for place in range(count)], squares.weights)
