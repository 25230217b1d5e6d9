"""Fit a classifier, and set its threshold by the scores of rows that a fit has not seen."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from bounds.data.dataset import Dataset
from bounds.estimators.split import Split
from bounds.fitting.classifier import Classifier
from bounds.fitting.codes import as_if_new
from bounds.fitting.fitted import Fitted, fit_untuned
from bounds.fitting.job import Job
from bounds.fitting.predicting import predict_inner
from bounds.fitting.requirement import RateLimits, Side, counted, inner_splits, set_aside, tested
from bounds.metrics.cut import Cut
from bounds.metrics.prediction import CERTAIN, REFER, Prediction
from bounds.stats.arrays import Floats, Ints
from bounds.stats.thresholds import highest_rank
from bounds.store.thresholds import Ranked, StoredCut

TOO_FEW = (
    "A training part had too few rows of '{}' for the limit, so it used its most cautious "
    "threshold, which gets all of them right. The shipped classifier has enough."
)
NO_USE = (
    "No threshold within the limit tells any rows apart, so all get the same answer. The scores "
    "are too coarse or too weak: try another family or other settings."
)
# A row that ties with the threshold must stay on its side where sums are rounded otherwise.
_SLACK = 1e-12


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The positive class's scores for rows of a data set, none flattered by a fit that saw it."""

    rows: Ints
    scores: Floats
    probabilities: bool

    @classmethod
    def worst(cls, dataset: Dataset, rows: Ints, by_fit: Floats, probabilities: bool) -> "HeldOut":
        """Each row at the worst of its scores, of which some are by fits that have not seen it.

        The fit that is to be cut may score on another scale than the others, or be a poor draw.
        """
        is_positive = dataset.y[rows] == dataset.positive
        return cls(rows, np.where(is_positive, by_fit.min(0), by_fit.max(0)), probabilities)


def fit_to_requirement(
    classifier: Classifier, dataset: Dataset, seed: int, fast: bool, turns: Ints | None = None
) -> Fitted:
    """Tuning included, which goes by what the limits cost: the other mistake, or referrals."""
    requirement, positive = classifier.requirement, dataset.positive
    assert requirement is not None
    assert positive is not None
    aside = np.zeros(len(dataset), dtype=bool)
    if requirement.guarantee:
        aside = set_aside(requirement, dataset, seed, turns)
    seen = dataset.take(np.flatnonzero(~aside))
    chosen = classifier
    if classifier.candidates:
        job = Job(seen, inner_splits(seen, seed, classifier.inner_folds, 1), seed, fast)
        tried = _scored(classifier.candidates, job, positive)
        chosen = classifier.candidates[cheapest(requirement, seen, tried)]
    fitted = fit_untuned(chosen, seen, seed)
    own = fitted.ranking(dataset.x)
    scores = own.score(positive)
    if requirement.guarantee:
        held_out = HeldOut(np.flatnonzero(aside), scores[aside], own.probabilities)
    else:
        rows, splits = asking_all(requirement, dataset, seed)
        (said,) = _scored([chosen], Job(dataset, splits, seed, fast), positive)
        by_fit = [*said.scores.reshape(len(splits), len(rows)), scores[rows]]
        if (renewed := as_if_new(dataset, rows, seed)) is not None:
            with suppress(ValueError):  # an encoder with a closed list of codes takes no others
                by_fit.append(fitted.ranking(renewed).score(positive))
        held_out = HeldOut.worst(dataset, rows, np.array(by_fit), own.probabilities)
    cut, sides = place(requirement, dataset, held_out)
    for side, found in zip(requirement.sides, sides, strict=True):
        if found.units < requirement.needs(side):
            warnings.warn(TOO_FEW.format(dataset.classes[side.code]), stacklevel=1)
    if np.ptp(cut.applied(own, positive).labels) == 0:
        warnings.warn(NO_USE, stacklevel=1)
    record = StoredCut(
        sides=sides,
        probabilities=own.probabilities,
        one_solution=chosen.family.one_solution,
        aside=int(aside.sum()),
        confidence=requirement.confidence,
        candidates=requirement.candidates,
        rivals=requirement.rivals,
    )
    return replace(fitted, cut=cut, cut_record=record, candidates=len(classifier.candidates) or 1)


def place(requirement: RateLimits, dataset: Dataset, said: HeldOut) -> tuple[Cut, list[Ranked]]:
    """The thresholds that cost least within the limits."""
    if np.isnan(said.scores).any():
        raise ValueError("The classifier gave a score that is no number.")
    sides = [_ranked(side, requirement.tail, dataset, said) for side in requirement.sides]
    low, high = sides[0].threshold, sides[-1].threshold
    if low > high:  # they cross, so any cut between them keeps both limits
        low = high = (low + high) / 2
        sides = [structs.replace(each, threshold=low) for each in sides]
    return Cut(low, high), sides


def cheapest(requirement: RateLimits, dataset: Dataset, tried: list[HeldOut]) -> int:
    """The place of the candidate whose limits cost the fewest rows; the first of equals."""

    def price(said: HeldOut) -> int:
        cut = place(requirement, dataset, said)[0]
        scores = Prediction(said.rows, np.outer(said.scores, [-1, 1]))
        answers = cut.applied(scores, 1).labels
        if len(requirement.sides) > 1:
            return int(np.sum(answers == REFER))
        y = dataset.y[said.rows]
        return int(np.sum((answers != (y == dataset.positive))[y != requirement.sides[0].code]))

    return int(np.argmin([price(each) for each in tried])) if len(tried) > 1 else 0


def _ranked(side: Side, tail: float, dataset: Dataset, said: HeldOut) -> Ranked:
    own, units = counted(dataset, said.rows, side)
    rank = highest_rank(len(own), units, side.limit, tail) or 0
    score = float(np.sort(side.sign * said.scores[own])[rank]) if len(own) else -CERTAIN
    slack = _SLACK * max(abs(score), 1 / CERTAIN if said.probabilities else 1.0)
    threshold = side.sign * (score - slack)
    return Ranked(
        metric=side.metric,
        limit=side.limit,
        threshold=max(threshold, 0.0) if said.probabilities else threshold,
        rank=rank,
        rows=len(own),
        units=units,
    )


def asking_all(requirement: RateLimits, dataset: Dataset, seed: int) -> tuple[Ints, list[Split]]:
    """The rows that set a threshold, and the inner splits with each fit scoring all of them."""
    splits = inner_splits(dataset, seed)
    rows = np.unique(tested(splits))
    rows = rows[np.isin(dataset.y[rows], [side.code for side in requirement.sides])]
    return rows, [Split(rows, each.training_rows(len(dataset))) for each in splits if len(rows)]


def _scored(candidates: Sequence[Classifier], job: Job, positive: int) -> list[HeldOut]:
    """The tested rows, split after split."""
    rows = tested(job.splits)
    if not job.splits:
        return [HeldOut(rows, np.empty(0), False)] * len(candidates)
    bare = [replace(each, requirement=None) for each in candidates]
    return [
        HeldOut(rows, said.score(positive), said.probabilities) for said in predict_inner(bare, job)
    ]
