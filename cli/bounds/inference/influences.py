"""A metric that is no sum of class rates, on stored trials: its losses and their moments."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bounds.inference import reasons, wobble
from bounds.inference.evidence import Evidence, Pairs
from bounds.inference.guessing import refuses_the_new
from bounds.inference.refits import Probed
from bounds.inference.trials import Trials
from bounds.metrics.metric import Aspect
from bounds.metrics.of_confusion import OfConfusion
from bounds.metrics.of_scores import OfScores
from bounds.metrics.prediction import REFER, Prediction
from bounds.metrics.statistic import Influence, Statistic, Truth
from bounds.stats.arrays import Floats, Ints, Mask
from bounds.stats.limits import ratio
from bounds.stats.moments import Moments, PairMoments, sums
from bounds.stats.products import products

_AT_ONCE = 250_000  # numbers in one array; more would only miss the processor's cache


@dataclass(frozen=True, eq=False)
class Predicted:
    """What one classifier predicted. Its scores are unpacked only if a metric asks."""

    trials: Trials
    labels: Ints
    read: Callable[[], Prediction] | None = None

    @cached_property
    def refers(self) -> bool:
        """Whether it leaves any row to a person."""
        return len(self.trials.outline.classes) == 2 and bool(self.labels.max() == REFER)

    @property
    def scored(self) -> Prediction:
        """Unpacked anew each time: the scores of thousands of runs would outweigh all else."""
        return Prediction(self.labels) if self.read is None else self.read()


class _Found(NamedTuple):
    """Of some classifiers, on a scale from 0 to 1."""

    loss: Floats
    by_row: Floats  # each row's part of the influence
    chance: Floats
    above: Floats
    below: Floats
    counted: Floats
    in_splits: Floats
    on_probes: Floats
    apart: Floats
    shift: Floats
    drift: Floats
    differ: Floats
    unlike: Floats
    easier: Floats
    skew: Floats
    untied: Floats
    least: Floats
    by_fit: Floats  # how each of its fits stands out


def aspect_of(metric: Statistic, trials: Trials) -> Aspect:
    """The form that the metric has on these trials, by which a method can tell that it serves."""
    design, two = trials.design, len(trials.outline.classes) == 2
    if metric.aspect == "pairs":
        return "pairs" if two else "smooth"
    drawn = not (design.grouped or design.stratified or design.by_class or metric.prevalence)
    if not (drawn and design.one_fit and trials.times_tested.max() == 1):
        return "smooth"
    is_share = two and isinstance(metric, OfConfusion) and metric.right_counts
    return "share" if is_share else metric.aspect


@dataclass(frozen=True, eq=False)
class Influences:
    """Of classifiers that were tested on the same rows, in any splits."""

    metric: Statistic
    answers: tuple[Predicted, ...]
    probed: tuple[Probed | None, ...]

    @property
    def trials(self) -> Trials:
        return self.answers[0].trials

    @cached_property
    def scale(self) -> float:
        return self.metric.greatest_loss(self.trials.class_counts)

    @property
    def loss(self) -> Floats:
        """From 0 to 1, or NaN."""
        return self._found.loss

    @cached_property
    def missing(self) -> tuple[reasons.Reason | None, ...]:
        """Why each classifier has no value, if it has none."""
        metric = self.metric
        return tuple(
            None
            if loss == loss
            else reasons.Undefined(metric.name)
            if metric.can_judge(self._prediction(each))
            else reasons.LacksScores(metric.name, each.scored.scores is not None)
            for each, loss in zip(self.answers, self.loss.tolist(), strict=True)
        )

    @cached_property
    def moments(self) -> Moments:
        found = self._found
        right_counts = self.metric.right_counts if isinstance(self.metric, OfConfusion) else None
        return Moments(
            variance=np.max([np.square(each).sum(axis=1) for each in self._parts], axis=0),
            delong=np.square(self._by_class).sum(axis=1),
            in_splits=found.in_splits,
            on_probes=found.on_probes,
            apart=found.apart,
            shift=found.shift,
            drift=found.drift,
            differ=found.differ,
            unlike=found.unlike,
            easier=found.easier,
            skew=found.skew,
            untied=found.untied,
            least=found.least,
            above=found.above,
            below=found.below,
            counted=found.counted,
            right_counts=np.full(len(found.loss), right_counts or 1.0),
            ranks=self.metric.ranks,
            by_shares=self.metric.uses_class_shares,
        )

    def evidence(self, of_labels: Evidence, wavering: Mask) -> Evidence:
        """That of the same predictions' balanced error, with this metric's losses put in."""
        loss, guesses = self.loss, np.column_stack([self.loss, self.loss])
        if wavering.any() and not self.metric.uses_scores:
            for place in np.flatnonzero(wavering.any(axis=1)):
                own = np.append(self._of_constants(np.flatnonzero(wavering[place])), loss[place])
                guesses[place] = np.fmin.reduce(own), np.fmax.reduce(own)
        return replace(
            of_labels,
            estimate=loss,
            held_out=loss,
            chance=self._found.chance,
            guesses=guesses,
            moments=self.moments,
        )

    def pairs(self, evidence: Evidence, a: Ints, b: Ints) -> Pairs:
        def of_gaps(parts: Floats) -> Floats:
            own: Floats = np.vecdot(parts, parts)
            return np.maximum(np.round(own[a] + own[b] - 2 * products(parts, 1.0, a, b), 15), 0)

        variance = np.max([of_gaps(each) for each in self._parts], axis=0)
        # The share of rows at odds that would make a difference of plain errors vary as much.
        disagreement = np.minimum(
            variance * evidence.units[a] + (self.loss[a] - self.loss[b]) ** 2, 1
        )
        by_fit = self._found.by_fit
        alike = np.clip(products(by_fit, 1.0, a, b), 0, 1)
        moments = PairMoments(variance, of_gaps(self._by_class), alike)
        return Pairs(evidence, a, b, disagreement, moments=moments)

    def _of_constants(self, codes: Ints) -> Floats:
        truth = truth_of(self.metric, self.trials)
        said = [Prediction(np.full(len(truth.y), code)) for code in codes]
        return self.metric.influence(truth, said).loss / self.scale

    @cached_property
    def _parts(self) -> list[Floats]:
        """By row, by group and by period: parts that may be independent. The widest counts."""
        by_row, trials = self._found.by_row, self.trials
        clusters, tested = [] if trials.group is None else [trials.group], trials.times_tested > 0
        if trials.design.traits.ordered:
            clusters.append(np.zeros(len(tested), np.int64))
            clusters[-1][trials.row[trials.main]] = trials.split[trials.main]
        counts = (len(np.unique(each[tested])) for each in clusters)
        return [by_row] + [
            sums(by_row, each) * np.sqrt(count / max(count - 1, 1))
            for each, count in zip(clusters, counts, strict=True)
        ]

    @cached_property
    def _by_class(self) -> Floats:
        counts = self.trials.class_counts
        return self._found.by_row * np.sqrt(ratio(counts, counts - 1))[self.trials.outline.y]

    def _prediction(self, answers: Predicted) -> Prediction:
        said = answers.scored if self.metric.uses_scores else Prediction(answers.labels)
        return said.settled(answers.trials.truth, 2) if answers.refers else said

    @cached_property
    def _found(self) -> _Found:
        count, rows = len(self.answers), len(self.trials.outline.y)
        by_row, by_fit = np.zeros((count, rows)), np.zeros((count, self.trials.design.splits))
        unknown = np.full((len(_Found._fields), count), np.nan)
        found = _Found(*unknown)._replace(by_row=by_row, by_fit=by_fit)
        for trials, places in self._batches():
            kept = slice(None) if trials.main.all() else trials.main
            said = [self._prediction(self.answers[place]).take(kept) for place in places]
            own = _judged(self.metric, trials, said, [self.probed[place] for place in places])
            for whole, part in zip(found[:-1], own[:-1], strict=True):
                whole[places] = part
            if trials is self.trials:  # fits on other splits have nothing in common with these
                by_fit[places, : own.by_fit.shape[1]] = own.by_fit[:, : by_fit.shape[1]]
        return found

    def _batches(self) -> Iterator[tuple[Trials, list[int]]]:
        """The classifiers that the metric can judge, in batches that met the same splits."""
        if np.count_nonzero(self.trials.class_counts) < 2:
            return
        answers, can_judge = self.answers, self.metric.can_judge
        able = (place for place, each in enumerate(answers) if can_judge(self._prediction(each)))
        for trials, alike in groupby(able, key=lambda place: answers[place].trials):
            places = list(alike)
            size = max(1, _AT_ONCE // (len(trials.row) + len(trials.outline.classes) ** 2))
            yield from ((trials, places[at : at + size]) for at in range(0, len(places), size))


def truth_of(metric: Statistic, trials: Trials) -> Truth:
    """The main trials, as the metric counts them. Each tested row counts once in all."""
    main, design = trials.main, trials.design
    split = None if design.one_unit_a_split or design.splits == 1 else trials.split[main]
    weights = 1 / trials.times_tested[trials.row[main]]
    truth = metric.weighed(trials.truth[main], weights, len(trials.outline.classes), split)
    return replace(truth, kin=trials.kin)


def _judged(
    metric: Statistic, trials: Trials, said: Sequence[Prediction], probed: Sequence[Probed | None]
) -> _Found:
    truth, counts, y = truth_of(metric, trials), trials.class_counts, trials.outline.y
    scale, row = metric.greatest_loss(counts), trials.row[trials.main]
    found = metric.influence(truth, said)
    if metric.prevalence is not None:
        found = _within_classes(found, truth)
    loss, by_row = np.round(found.loss / scale, 12).clip(0, 1), sums(found.by_trial, row, len(y))
    # What each kind of unit holds: one row of a class, or a group, seen or not.
    held = np.diag(counts > 0).astype(np.float64)
    if trials.group_counts is not None:
        held = np.vstack([trials.group_counts, held * trials.group_counts.sum(axis=1).max()])
    weights = (held * ratio(truth.shares, counts)).T / scale
    fewest = 1 / (held * ratio(1.0, counts)).max()
    above, below = (
        np.where((room > 1e-9) & (step > 1e-12), ratio(room, step), fewest)
        for room, step in (
            (1 - loss, (found.worst @ weights).max(axis=1)),
            (loss, -(found.best @ weights).min(axis=1)),
        )
    )
    counted = np.full(len(said), float(counts.sum()))
    if aspect_of(metric, trials) == "share":
        assert isinstance(metric, OfConfusion)
        table = metric.margins(truth, np.array([each.labels for each in said]))
        counted = np.round(counted * metric.counted(table), 8)
    in_splits, on_probes, apart, shift, skew, untied = np.zeros((6, len(said)))
    by_labels = np.zeros((4, len(said)))
    by_fit, least = np.zeros((len(said), 0)), loss.copy()
    if metric.within_splits and truth.split is not None:
        # Within a split, a row's influence depends on which others happen to be there.
        found = metric.influence(replace(truth, split=None), said)
    met = [at for at, each in enumerate(probed) if each and len(each.by_fits) > 1]
    if met:
        wrong = np.array([said[at].labels for at in met]) != truth.y
        slopes = wobble.slopes_of(Influence(*(each[met] for each in found)), truth, wrong)
        probes = [p for at in met if (p := probed[at])]
        seen = wobble.on_probes(slopes, counts, probes)
        skew[met] = wobble.skew(slopes, trials, wrong)
        by_labels[:, met] = wobble.by_labels(loss[met], truth, wrong, probes)
        by_fit = np.zeros((len(said), seen.by_fit.shape[1]))
        on_probes[met], apart[met], shift[met], by_fit[met] = seen
        for at, each in zip(met, probes, strict=True):
            if not metric.uses_scores and metric.macro and truth.classes > 2:
                shift[at] = max(shift[at], wobble.against_pooled(metric, truth, each), key=abs)
            elif metric.uses_scores and (direct := wobble.by_scores(metric, truth, each)):
                on_probes[at], _, shift[at], by_fit[at] = direct
    if truth.split is not None:
        in_splits, _, _, by_fit = wobble.in_splits(found, truth, trials)
        if met and metric.ranks and isinstance(metric, OfScores):
            lowest, variance = wobble.of_rankings(metric, truth, [said[at] for at in met])
            if not metric.within_splits:
                untied[met] = wobble.untied(metric, truth, [said[at] for at in met])
            least[met] = np.minimum(loss[met], lowest / scale)
            # Nothing shows that another classifier's fits share such a spread.
            by_fit[met] *= (variance <= np.maximum(in_splits, on_probes)[met].clip(0))[:, None]
            on_probes[met] = np.maximum(on_probes[met], variance)
    least[met] *= [not refuses_the_new(trials, said[at].labels) for at in met]
    by_fit = ratio(by_fit, np.sqrt(np.square(by_fit).sum(axis=1, keepdims=True)))
    drift, differ, unlike, easier = by_labels
    return _Found(
        loss,
        by_row / scale,
        np.minimum(found.chance / scale, 1),
        above,
        below,
        counted,
        in_splits / scale**2,
        on_probes / scale**2,
        apart / scale**2,
        shift / scale,
        drift,
        differ,
        unlike,
        easier,
        skew / scale,
        untied,
        least,
        by_fit,
    )


def _within_classes(found: Influence, truth: Truth) -> Influence:
    """At a given prevalence the class shares of the sample are no source of error."""
    means = ratio(sums(found.by_trial, truth.y, truth.classes), truth.shares)
    by_trial = found.by_trial - means[:, truth.y] * truth.weights
    return found._replace(by_trial=by_trial, worst=found.worst - means, best=found.best - means)
