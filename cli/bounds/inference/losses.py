"""The mistakes of some classifiers on the same trials, weighed by a metric."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from bounds.errors import ResultsError
from bounds.estimators.traits import FoldFits
from bounds.inference.evidence import Evidence, Pairs
from bounds.inference.guessing import choices, refuses_the_new, wavering
from bounds.inference.influences import Influences, Predicted, aspect_of
from bounds.inference.reasons import Reason
from bounds.inference.refits import Measurement, Probed, Refits, probed_in
from bounds.inference.trials import Trials
from bounds.metrics.balanced_error import BalancedError
from bounds.metrics.error import Error
from bounds.metrics.metric import Aspect, Metric
from bounds.metrics.prediction import Prediction
from bounds.metrics.statistic import Statistic
from bounds.stats.arrays import Floats, Ints, Mask
from bounds.stats.bootstrap import point_632_plus
from bounds.stats.limits import ratio
from bounds.stats.products import products
from bounds.store.experiment import Evaluation


@dataclass(frozen=True, eq=False)
class Losses:
    """Who was wrong where. It starts out about plain error; `by` and `of_class` change that."""

    trials: Trials
    names: tuple[str, ...]
    wrong: Floats  # classifiers by trials: 1 for a mistake
    predicted_shares: Floats  # classifiers by classes
    wavering: Mask  # classifiers by classes: the guesses of one that only guesses
    answers: tuple[Predicted, ...]
    refits: tuple[Refits, ...]
    metric: Metric = Error()  # noqa: RUF009 (frozen)
    only_class: int | None = None

    @classmethod
    def of(cls, evaluation: Evaluation) -> "Losses":
        """The losses of stored runs."""
        trials = Trials.of(evaluation)
        shape = (len(evaluation.runs), len(trials.row))
        stored = chain.from_iterable(part for run in evaluation.runs for part in run.predictions)
        predicted = np.fromiter(stored, np.int32, count=shape[0] * shape[1]).reshape(shape)
        names = [classifier.name for classifier in evaluation.classifiers]
        reads = [
            partial(evaluation.prediction, r) if r.has_scores else None for r in evaluation.runs
        ]
        found = cls.from_predictions(trials, names, predicted, reads)
        if evaluation.probes:
            own_code = [each.own_code for each in evaluation.classifiers]
            found = found.with_probes(probed_in(evaluation.probes, trials.outline.y, own_code))
        elif evaluation.imported:
            found = found.with_probes(["imported_fits"] * len(names))
        if not evaluation.dataset.graded:
            return found
        # With no classes to guess, chance is always wrong.
        nothing = np.zeros_like(found.predicted_shares)
        return replace(found, predicted_shares=nothing, wavering=nothing > 0)

    @classmethod
    def from_predictions(
        cls,
        trials: Trials,
        names: Sequence[str],
        predicted: NDArray[np.integer],
        reads: Sequence[Callable[[], Prediction] | None] = (),
    ) -> "Losses":
        """The losses of predictions given as classifiers by trials. `reads` give their scores."""
        counted = trials.having("apparent") if "apparent" in trials.roles else trials.main
        classes = len(trials.outline.classes)
        counts = [np.bincount(one[counted], minlength=classes)[:classes] for one in predicted]
        shares = np.reshape(counts, (len(names), classes)) / counted.sum()
        wrong = (predicted != trials.truth).astype(np.float64)
        answers = tuple(map(partial(Predicted, trials), predicted, reads or [None] * len(names)))
        refits = tuple(Refits(trials, one, "fold_fits") for one in wrong)
        return cls(
            trials, tuple(names), wrong, shares, wavering(trials, predicted), answers, refits
        )

    def with_probes(self, probed: Sequence[Probed | FoldFits]) -> "Losses":
        """With what each classifier's fits said of the probe rows."""
        refits = zip(self.refits, probed, strict=True)
        return replace(self, refits=tuple(replace(each, probes=own) for each, own in refits))

    def by(self, metric: Metric) -> "Losses":
        """The same mistakes, weighed by this metric."""
        return replace(self._counted(metric), metric=metric, only_class=None)

    def of_class(self, code: int) -> "Losses":
        """The mistakes on the rows of one class."""
        return replace(self._counted(Error()), metric=Error(), only_class=code)

    def _counted(self, metric: Metric) -> "Losses":
        """Metrics differ in whether a referral is a mistake, or the only one."""
        all_change = metric.counts_mistakes != self.metric.counts_mistakes
        changed = [place for place, each in enumerate(self.answers) if all_change or each.refers]
        if not changed:
            return self
        wrong, shares, refits = self.wrong.copy(), self.predicted_shares.copy(), list(self.refits)
        for place in changed:
            trials, labels = self.answers[place].trials, self.answers[place].labels
            own = metric.counts_against(labels, trials.truth).astype(np.float64)
            probed = refits[place].probed
            refits[place] = Refits(
                trials, own, replace(probed, metric=metric) if probed else refits[place].probes
            )
            alone = replace(self.only(place), trials=trials, wrong=own[None])
            wrong[place] = alone.on(self.trials)[0]
            given = labels[trials.having("apparent") if "apparent" in trials.roles else trials.main]
            shares[place] = [1 - metric.counts_against(given, code).mean() for code in (0, 1)]
        wavering = self.wavering & metric.counts_mistakes
        return replace(
            self, wrong=wrong, predicted_shares=shares, wavering=wavering, refits=tuple(refits)
        )

    def only(self, *places: int) -> "Losses":
        """Of the classifiers at these places."""
        kept = list(places)
        return replace(
            self,
            names=tuple(self.names[place] for place in places),
            wrong=self.wrong[kept],
            predicted_shares=self.predicted_shares[kept],
            wavering=self.wavering[kept],
            answers=tuple(self.answers[place] for place in places),
            refits=tuple(self.refits[place] for place in places),
        )

    def joined(self, other: "Losses") -> "Losses":
        """With more classifiers, last, that were tested on the same rows in any splits."""
        refits = other.refits
        if (
            other.trials is not self.trials
            and (at := self.trials.places_in(other.trials)) is not None
        ):
            refits = tuple(
                replace(each, trials=self.trials, wrong=each.wrong[at]) for each in refits
            )
        return replace(
            self,
            names=self.names + other.names,
            wrong=np.vstack([self.wrong, other.on(self.trials)]),
            predicted_shares=np.vstack([self.predicted_shares, other.predicted_shares]),
            wavering=np.vstack([self.wavering, other.wavering]),
            answers=self.answers + other.answers,
            refits=self.refits + refits,
        )

    def on(self, trials: Trials) -> Floats:
        """These losses laid out on other trials of the same rows, each row at its mean loss."""
        own = self.trials
        same_labels = np.array_equal(own.outline.y, trials.outline.y)
        if same_labels and np.array_equal(own.row, trials.row):
            return self.wrong
        if not same_labels or not np.array_equal(own.times_tested > 0, trials.times_tested > 0):
            raise ResultsError(
                "These runs did not test the same rows, so they cannot be paired. "
                "Run both on the same data, with the same estimator and seed."
            )
        wrong = self.by_row()[:, trials.row]
        if "apparent" in own.roles and "apparent" in trials.roles:
            wrong[:, trials.having("apparent")] = self.wrong[:, own.having("apparent")]
        return wrong

    def by_row(self) -> Floats:
        """Classifiers by rows: how often the row was got wrong, or 0 if it was never tested."""
        trials = self.trials
        sums = np.zeros((len(trials.outline.y), len(self.names)))
        np.add.at(sums, trials.row[trials.main], self.wrong[:, trials.main].T)
        return np.asarray(sums.T / np.maximum(trials.times_tested, 1))

    @property
    def aspect(self) -> Aspect:
        """What the rates are about."""
        if isinstance(self.metric, Statistic):
            return aspect_of(self.metric, self.trials)
        return self.metric.aspect if self.only_class is None else "class"

    @cached_property
    def influences(self) -> Influences | None:
        """What stands in for the mistakes under a metric that is no sum of class rates."""
        if not isinstance(self.metric, Statistic):
            return None
        return Influences(self.metric, self.answers, tuple(each.probed for each in self.refits))

    @property
    def missing(self) -> tuple[Reason | None, ...]:
        """Why each classifier has no value, where others may have one."""
        return self.influences.missing if self.influences else (None,) * len(self.names)

    @property
    def fold_fits(self) -> tuple[FoldFits | None, ...]:
        """By classifier: where nothing shows how its shipped fit stands, the fits that are left."""
        resamples = self.trials.design.traits.resamples
        return tuple(
            e.probes if resamples and isinstance(e.probes, str) else None for e in self.refits
        )

    @property
    def uses_class_shares(self) -> bool:
        """Whether the rates depend on the class shares of the sample."""
        # Of more than two classes, the rest that each is ranked against is a mixture.
        mixed = self.metric.macro and len(self.trials.outline.classes) > 2
        return self.only_class is None and (self.metric.uses_class_shares or mixed)

    @cached_property
    def class_weights(self) -> Floats:
        """What each class's error rate counts for in the metric."""
        if self.only_class is None:
            return self.metric.class_weights(self.trials.class_counts)
        return np.where(np.arange(len(self.trials.class_counts)) == self.only_class, 1.0, 0.0)

    @property
    def untested(self) -> list[str]:
        """The classes that the metric needs and of which no row was tested."""
        outline = self.trials.outline
        needed = self.class_weights > 0
        if self.metric.needs_every_class:
            needed = self.trials.class_units > 0
            needed[list(outline.fitted_classes)] = True
        missing = np.flatnonzero(needed & (self.trials.class_counts == 0))
        return [outline.classes[code] for code in missing]

    @cached_property
    def scale(self) -> float:
        """The loss at a rate of 1."""
        return self.metric.greatest_loss(self.trials.class_counts)

    @cached_property
    def _row_weights(self) -> Floats:
        """What always getting a row wrong adds to the rate."""
        per_row = ratio(self.class_weights, self.trials.class_counts * self.scale)
        return per_row[self.trials.outline.y]

    @cached_property
    def _weights(self) -> Floats:
        """What a mistake in each trial adds to the held-out rate."""
        trials = self.trials
        weights = self._row_weights[trials.row] * trials.main
        if trials.design.traits.averages_splits:
            return weights * ratio(self._tested_weight, weights.sum())
        return weights / np.maximum(trials.times_tested, 1)[trials.row]

    @property
    def _tested_weight(self) -> float:
        return float(self._row_weights @ (self.trials.times_tested > 0))

    @cached_property
    def units(self) -> float:
        """How many independent rows of equal weight the tested rows are worth.

        A group counts as one row of its whole weight, and the class whose units weigh most
        sets the pace, so the variance is not understated wherever the mistakes fall.
        """
        return self._units(self.trials.group)

    def _units(self, group: Ints | None) -> float:
        outline = self.trials.outline
        weight = np.bincount(self.trials.row, self._shares, minlength=len(outline.y))
        mass = weight if group is None else np.bincount(group, weight)[group]
        typical = ratio(np.bincount(outline.y, weight * mass), np.bincount(outline.y, weight))
        return round(float(ratio(1.0, typical.max())), 8)

    @cached_property
    def _shares(self) -> Floats:
        """Each trial's share of the draw. Where class shares are drawn too, rows count alike."""
        priced_as_found = self.aspect == "weighted" and self.uses_class_shares
        return self.by(Error())._weights if priced_as_found else self._weights

    @property
    def group_sizes(self) -> Floats | None:
        """The rows of each group, tested or not, that are of a class which counts."""
        group = self.trials.group
        counts = self.class_weights[self.trials.outline.y] > 0
        return None if group is None else np.bincount(group, counts).astype(np.float64)

    @property
    def _unseen_weight(self) -> Floats | None:
        """What one more group may weigh if, as in an outbreak, it is full of the rarest class.

        Beside it stands the weight of that class, or 1 where its share would grow with the group.
        """
        if (held := self.trials.group_counts) is None:
            return None
        per_row = ratio(self.class_weights, self.trials.class_counts * self.scale)
        weight = (
            1.0 if self.uses_class_shares else self.class_weights[per_row.argmax()] / self.scale
        )
        return np.tile([held.sum(axis=1).max() * per_row.max(), weight], (len(self.names), 1))

    def _by_group(self, values: Floats) -> Floats:
        """Sums over the trials (last axis) of each group."""
        group = self.trials.group
        if group is None:
            return np.empty((len(values), 0))
        of_trial, count = group[self.trials.row], group.max() + 1
        sums = [np.bincount(of_trial, one, count) for one in values]
        return np.array(sums, dtype=np.float64).reshape(-1, count)

    @cached_property
    def apparent(self) -> Floats | None:
        """The rates of the fit on all rows, on those rows, where the estimator stores them."""
        if "apparent" not in self.trials.roles:
            return None
        weights = self._row_weights[self.trials.row] * self.trials.having("apparent")
        return self.wrong @ (weights * ratio(self._tested_weight, weights.sum()))

    @cached_property
    def evidence(self) -> Evidence:
        """The rates, and what the methods need to know beside them."""
        if self.influences:
            of_labels = replace(self.by(BalancedError()), refits=())  # it has its own spread
            return self.influences.evidence(of_labels.evidence, self.wavering)
        trials, design, count = self.trials, self.trials.design, len(self.names)
        held_out = np.clip(np.round(self.wrong @ self._weights, 14), 0, 1)
        chance = np.round((1 - self.predicted_shares) @ self.class_weights / self.scale, 14)
        estimate = held_out
        if self.apparent is not None:
            estimate = point_632_plus(self.apparent, held_out, chance)
        half, by_split = trials.having("half"), self._rates(trials.main, trials.split)
        tested_share = trials.main.sum() / design.splits / len(trials.outline.y)
        constant = np.array([each.is_constant for each in self.refits] or [False] * count)
        thin = self.wrong @ (self._weights * trials.class_losses[trials.truth])
        return Evidence(
            estimate=estimate,
            held_out=held_out,
            chance=chance,
            guesses=self._guesses(estimate),
            dispersion=self._dispersion(held_out) if design.traits.ordered else np.ones(count),
            units=np.full(count, self.units),
            rarest=np.full(count, float(trials.class_units[trials.class_units > 0].min())),
            by_split=by_split,
            test_ratio=np.full(count, tested_share / design.training_share),
            halves=self._rates(half, trials.repeat[trials.split]).reshape(
                count, design.halvings, 2
            ),
            by_group=self._by_group(self.wrong * self._weights if design.grouped else self.wrong),
            group_shares=self._by_group(self._shares[None]).repeat(count, axis=0),
            row_units=np.full(count, self._units(None) if design.grouped else self.units),
            thin=np.where(self._refusing, held_out, thin),
            choices=choices(trials, self.predicted_shares, self.wavering, constant),
            refits=design.traits.resamples,
            plain=self.aspect == "error",
            repeated=design.repeated,
            in_time=design.traits.ordered,
            often=trials.tests_often,
            inner=self._rates(trials.having("inner"), trials.repeat[trials.split])
            if design.traits.nested
            else None,
            spread=self._measurement.of_each if self._measurement else None,
            largest=self._unseen_weight,
            columns=trials.outline.columns,
            crowded=design.crowded and design.traits.resamples,
        )

    @property
    def _refusing(self) -> list[bool]:
        """Whose every mistake may come of the rows that the tested fits lacked."""
        return [
            fits.was_fitted and refuses_the_new(own.trials, own.labels[own.trials.main])
            for own, fits in zip(self.answers, self.refits, strict=False)
        ] or [False]

    @cached_property
    def _measurement(self) -> Measurement | None:
        if not (self.trials.design.traits.resamples and self.refits):
            return None
        return Measurement(self.refits, self._row_weights)

    @property
    def beyond_chance(self) -> Mask:
        """Who errs more than chance by over two standard errors: the splitting does that."""
        traits, evidence = self.trials.design.traits, self.evidence
        variance = evidence.chance * (1 - evidence.chance)
        excess = np.maximum(evidence.held_out - evidence.chance, 0)
        far = excess**2 * evidence.units > 4 * np.maximum(variance, 1e-12)
        return np.asarray(far & (traits.resamples and not traits.ordered))

    def _guesses(self, estimate: Floats) -> Floats:
        """The least and greatest rate of the guesses that each wavers between, or its estimate."""
        rates = np.clip((self.class_weights.sum() - self.class_weights) / self.scale, 0, 1)
        least = np.where(self.wavering, rates, np.inf).min(axis=1)
        greatest = np.where(self.wavering, rates, -np.inf).max(axis=1)
        return np.where(np.isfinite(least), [least, greatest], estimate).T

    def _dispersion(self, rate: Floats) -> Floats:
        """Pearson's chi-square of the splits' rates, over its degrees of freedom."""
        trials, main = self.trials, self.trials.main
        starts = np.flatnonzero(np.diff(trials.split[main], prepend=-1))
        shares = np.add.reduceat(self._shares[main], starts)
        parts = np.add.reduceat((self.wrong * self._weights)[:, main], starts, axis=1)
        squares = np.square(parts - rate[:, None] * shares) @ ratio(self.units, shares)
        return ratio(squares, rate * (1 - rate) * (np.count_nonzero(shares) - 1))

    def _rates(self, chosen: Mask, part: Ints) -> Floats:
        """Classifiers by parts, a part being a run of chosen trials: the rate within it, or NaN."""
        if not chosen.any():
            return np.empty((len(self.names), 0))
        weights = self._row_weights[self.trials.row[chosen]]
        starts = np.flatnonzero(np.diff(part[chosen], prepend=-1))
        wrong = self.wrong if chosen.all() else self.wrong[:, chosen]
        totals = np.add.reduceat(weights, starts)
        # One at a time: a weighted copy of them all would set a large report's peak memory.
        sums = np.reshape([np.add.reduceat(e * weights, starts) for e in wrong], (-1, len(starts)))
        return np.where(totals > 0, ratio(sums * self._tested_weight, totals), np.nan)

    def pairs(self, a: Ints, b: Ints) -> Pairs:
        """These pairs of classifiers, by their places in `names`."""
        if self.influences:
            return self.influences.pairs(self.evidence, a, b)
        both = products(self.wrong, self._weights, a, b)
        held_out = self.evidence.held_out
        disagreement = np.clip(np.round(held_out[a] + held_out[b] - 2 * both, 12), 0, 1)
        spread = self._measurement.of_pairs(a, b) if self._measurement else None
        return Pairs(self.evidence, a, b, disagreement, spread=spread)
