"""Every pair of classifiers under one estimator: the difference, its test and the verdict."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
from msgspec import Struct, structs

from bounds.inference import reasons
from bounds.inference.evidence import Pairs
from bounds.inference.findings.pairs import PairRows, block_size, tiles
from bounds.inference.losses import Losses
from bounds.inference.methods.table import DIFFERENCES, INTERVALS, TESTS
from bounds.inference.options import Options
from bounds.inference.reasons import LacksScores, Notes, Reason, Why, distinct
from bounds.inference.selection import Selection
from bounds.inference.statements import (
    Intervals,
    Tests,
    difference_limits,
    differences,
    optional,
    tests,
)
from bounds.metrics.table import MetricName
from bounds.stats.arrays import Floats, Ints, Mask
from bounds.stats.basis import Basis
from bounds.stats.holm import Holm
from bounds.store.experiment import Evaluation

Verdict = Literal["a_better", "b_better", "equivalent", "cannot_tell"]
_ALL = Selection()


class Comparison(Struct, frozen=True, kw_only=True, gc=False):
    """Two classifiers under one estimator, by the data set's metric."""

    experiment: str
    dataset: str
    estimator: str
    a: str
    b: str
    metric: MetricName
    difference: float | None  # a minus b
    low: float | None
    high: float | None
    p: float | None  # None where the test is undefined
    p_adjusted: float | None  # by Holm, over all pairs
    verdict: Verdict
    method: str | None
    basis: Basis | None
    interval_method: str | None
    interval_basis: Basis | None
    note: Notes = ()  # about the methods or the data: the same for all pairs
    explanation: Reason | None = None  # of this pair, where its numbers and verdict seem at odds


class Judged:
    """The verdicts on all pairs, each worked out when it is asked for."""

    def __init__(self, evaluation: Evaluation, options: Options, losses: Losses) -> None:
        self._where = evaluation.experiment, evaluation.dataset.name, evaluation.estimator.name
        self._options, self._losses = options, losses.by(evaluation.dataset.metric)
        self._count = len(losses.names) if evaluation.estimator.traits.held_out else 0
        trials = losses.trials
        groups = 0 if trials.group is None else int(trials.group.max()) + 1
        self._size = block_size(max(int(trials.split.max(initial=0)) + 1, groups))
        self._least_p = np.full(self._count, np.inf)  # of the pairs in which each is behind
        # One without the scores that the metric needs could be tested on no data: it costs nothing.
        self._able = np.array([not isinstance(e, LacksScores) for e in self._losses.missing], bool)
        self._holm = Holm(self._first_pass())

    @property
    def family(self) -> int:
        """How many pairs the p-values are adjusted for."""
        return math.comb(int(self._able[: self._count].sum()), 2)

    def listed(self, selection: Selection = _ALL) -> PairRows[Comparison]:
        """The pairs of the selected classifiers, in the order of the runs."""
        names = self._losses.names[: self._count]
        places = np.flatnonzero([selection.has_classifier(name) for name in names])
        if len(places) < 2:
            return PairRows(self._rows, names, places, self._size)
        lacks = np.array([why is not None for why in self._losses.missing])[places]
        sampled = np.unique(np.concatenate([places[:2], places[~lacks][:2]]))
        return PairRows(self._rows, names, places, self._size, sampled)

    def go_by(self, test: str) -> bool:
        """Whether this is the test of every verdict."""
        first = (self._losses.pairs(a, b) for a, b in tiles(min(self._count, 2), self._size))
        return all(self._tests(pairs).method == test for pairs in first)

    def unbeaten(self, names: Sequence[str]) -> list[str]:
        """Those that none of the others beats. Ties do not chain, so no two of them differ."""
        if min(len(names), self._count) < 2:
            return list(names)
        place = {name: at for at, name in enumerate(self._losses.names)}
        among, side = np.array([place[name] for name in names]), math.isqrt(self._size)
        beaten = np.zeros(self._count, dtype=bool)
        least = self._least_p[among]
        doubtful = among[self._holm.adjusted(least.clip(max=1)) <= self._options.level.delta]
        # The best go first, and beat nearly all that anybody does.
        rivals = among[np.argsort(self._losses.evidence.estimate[among], kind="stable")]
        for first in range(0, len(rivals), side):
            doubtful = doubtful[~beaten[doubtful]]
            for second in range(0, len(doubtful), side):
                ahead, behind = rivals[first : first + side], doubtful[second : second + side]
                beaten[self._losers(ahead, behind)] = True
        return [name for name, at in zip(names, among, strict=True) if not beaten[at]]

    def wins(self, name: str | None) -> int:
        """How many others it is shown to beat."""
        if name is None or self._count < 2:
            return 0
        own, others = np.array([self._losses.names.index(name)]), np.arange(self._count)
        parts = np.split(others, range(self._size, self._count, self._size))
        return sum(len(self._losers(own, part)) for part in parts)

    def _losers(self, ahead: Ints, behind: Ints) -> Ints:
        """Of each pair of one `ahead` and one `behind`, the latter if it is shown to be worse."""
        winner, loser = (each.ravel() for each in np.meshgrid(ahead, behind))
        found = [loser[:0]]
        for side, sign in ((winner < loser, -1), (winner > loser, 1)):
            if side.any():
                pairs = self._losses.pairs(*np.sort([winner[side], loser[side]], axis=0))
                differs, _ = self._differs(pairs, self._tests(pairs))
                worse = differs & (np.sign(pairs.difference) == sign)
                if self._options.margin is not None and worse.any():
                    worse &= ~_equivalent(self._losses, pairs, self._options, self._gaps(pairs))[0]
                found.append(loser[side][worse])
        return np.concatenate(found)

    def _first_pass(self) -> Iterator[Floats]:
        for a, b in tiles(self._count, self._size):
            pairs = self._losses.pairs(a, b)
            p = self._tests(pairs).p
            np.fmin.at(self._least_p, np.where(pairs.difference < 0, b, a), p)
            yield p[self._able[a] & self._able[b]]

    def _tests(self, pairs: Pairs) -> Tests:
        return tests(self._losses, pairs, self._options.level, self._options.test)

    def _gaps(self, pairs: Pairs) -> Intervals:
        name = _interval_name(self._options, self._tests(pairs))
        return differences(self._losses, pairs, self._options.level, name)

    @cached_property
    def _holm_by_default(self) -> Holm:
        losses, level, able = self._losses, self._options.level, self._able
        blocks = tiles(self._count, self._size)
        return Holm(
            tests(losses, losses.pairs(a, b), level).p[able[a] & able[b]] for a, b in blocks
        )

    def _differs(self, pairs: Pairs, tested: Tests) -> tuple[Mask, Mask]:
        """The pairs shown to differ, and those that only seem to.

        These have an error far beyond chance, but for which the default test sees no gap.
        """
        level, odd = self._options.level, self._losses.beyond_chance
        rejected = (self._holm.adjusted(tested.p) <= level.delta) & (pairs.difference != 0)
        spurious = rejected & (odd[pairs.a] | odd[pairs.b]) & (self._options.test is not None)
        if spurious.any():
            by_default = self._holm_by_default.adjusted(tests(self._losses, pairs, level).p)
            spurious &= by_default > level.delta
        return rejected & ~spurious, spurious

    def _rows(self, a: Ints, b: Ints) -> list[Comparison]:
        losses, options = self._losses, self._options
        pairs = losses.pairs(a, b)
        tested, found = self._tests(pairs), self._gaps(pairs)
        differing = self._differs(pairs, tested)
        verdicts, explanations = _verdicts(losses, pairs, options, tested, differing, found)
        note = distinct(*tested.notes, *found.notes)
        shown, adjusted = found.values(losses.metric, of_pairs=True), self._holm.adjusted(tested.p)
        names, (experiment, dataset, estimator) = np.array(losses.names, dtype=object), self._where
        numbers = map(optional, (shown.estimate, shown.low, shown.high, tested.p, adjusted))
        listed = [
            Comparison(
                experiment=experiment,
                dataset=dataset,
                estimator=estimator,
                a=a,
                b=b,
                metric=losses.metric.name,
                difference=difference,
                low=low,
                high=high,
                p=p,
                p_adjusted=p_adjusted,
                verdict=verdict,
                method=tested.method,
                basis=tested.basis,
                interval_method=found.method,
                interval_basis=found.basis,
                note=note,
                explanation=explanation,
            )
            for a, b, verdict, explanation, difference, low, high, p, p_adjusted in zip(
                names[pairs.a], names[pairs.b], verdicts, explanations, *numbers, strict=True
            )
        ]
        nothing = dict.fromkeys(("method", "basis", "interval_method", "interval_basis"))
        for place, why in enumerate(found.missing):
            if why:
                listed[place] = structs.replace(listed[place], **nothing, explanation=why)
        return listed


def _interval_name(options: Options, tested: Tests) -> str | None:
    """The interval that goes with the test, unless one that is only for differences was named."""
    if options.method in DIFFERENCES and options.method not in INTERVALS:
        return options.method
    return TESTS[tested.method].interval if tested.method else None


def _verdicts(
    losses: Losses,
    pairs: Pairs,
    options: Options,
    tested: Tests,
    differing: tuple[Mask, Mask],
    found: Intervals,
) -> tuple[list[Verdict], list[Reason | None]]:
    """Each pair's verdict, and its explanation where it needs one."""
    differs, spurious = differing
    alike, overhangs = _equivalent(losses, pairs, options, found)
    apart = (found.low > 0) | (found.high < 0)
    verdicts = _first(
        "cannot_tell",
        (alike, "equivalent"),
        (differs & (found.estimate < 0), "a_better"),
        (differs, "b_better"),
    )
    explanations = _first(
        None,
        (spurious, Why.GAP_BEYOND_CHANCE),
        (alike & (differs | apart), Why.SMALLER_THAN_MARGIN),
        (alike & overhangs, reasons.TwoOneSidedTests(1 - 2 * options.level.delta)),
        (apart & ~differs & (tested.p <= options.level.delta), Why.INTERVAL_OF_ONE_PAIR),
        (apart & ~differs, Why.INTERVAL_BOLDER),
        (differs & (found.low <= 0) & (found.high >= 0), Why.TEST_BOLDER),
        (np.isnan(tested.p) & (tested.method is not None), Why.NO_VARIANCE),
    )
    return verdicts, explanations


def _first(otherwise: object, *cases: tuple[Mask, object]) -> list[Any]:
    """For each pair, the outcome of the first case that applies."""
    texts = np.array([*(text for _, text in cases), otherwise], dtype=object)
    first = np.select([applies for applies, _ in cases], range(len(cases)), len(cases))
    return list(texts[first])


def _equivalent(
    losses: Losses, pairs: Pairs, options: Options, found: Intervals
) -> tuple[Mask, Mask]:
    """Schuirmann (1987): the pairs shown to lie inside the margin, and whose interval does not."""
    if options.margin is None:
        none = np.zeros(len(pairs.a), dtype=bool)
        return none, none
    alone = difference_limits(losses, pairs, options.level, found.method)
    # Where the one-sided limits are less to be trusted than the interval, the interval decides.
    if alone.basis != found.basis:
        alone = found
    inside = np.maximum(-alone.low, alone.high) < options.margin
    return inside, np.maximum(-found.low, found.high) >= options.margin
