"""Fit and predict with any classifier: a tuned one chooses inside each training part."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bounds.data.dataset import Dataset
from bounds.errors import ConfigError
from bounds.estimators.cv import CrossValidation
from bounds.estimators.forward import Forward
from bounds.fitting.classifier import Classifier
from bounds.fitting.fitted import Fitted, fit_untuned
from bounds.fitting.job import Job, Outcome, watched
from bounds.fitting.predicting import PreparedSplits, predict_inner, predict_untuned
from bounds.fitting.requirement import turns_of
from bounds.fitting.thresholds import fit_to_requirement


def fit(classifier: Classifier, dataset: Dataset, seed: int, fast: bool = True) -> Fitted:
    """The classifier fitted on these rows, tuning included."""
    if classifier.requirement is not None:
        return fit_to_requirement(classifier, dataset, seed, fast)
    if not classifier.candidates:
        return fit_untuned(classifier, dataset, seed)
    if classifier.select == "bound":
        from bounds.fitting.certify import select_by_bound

        chosen = select_by_bound(classifier, dataset, seed, fast)
    else:
        chosen = fit_untuned(_select_by_cv(classifier, dataset, seed, fast), dataset, seed)
    return replace(chosen, candidates=len(classifier.candidates))


def predict_job(
    classifiers: Sequence[Classifier], job: Job, prepared: PreparedSplits | None = None
) -> list[Outcome]:
    """Each classifier's outcome on the job's splits. A failed fit fails its own outcome alone."""
    untuned = [each for each in classifiers if not each.fits_within]
    outcomes = iter(predict_untuned(untuned, job, prepared))
    return [
        _predict_tuned(each, job) if each.fits_within else next(outcomes) for each in classifiers
    ]


def _predict_tuned(classifier: Classifier, job: Job) -> Outcome:
    outcome, dataset = Outcome(classifier), job.dataset
    for index, split in enumerate(job.splits):
        with watched([outcome]):
            rows = split.training_rows(len(dataset))
            part = dataset.take(rows)
            if part.groups is None and np.any(rows[1:] == rows[:-1]):
                # Copies of a row in a bootstrap sample must not validate each other.
                part = replace(part, groups=rows)
            if classifier.requirement is None:
                fitted = fit(classifier, part, job.seed, job.fast)
            else:
                turns = turns_of(dataset, job.seed)[rows]
                fitted = fit_to_requirement(classifier, part, job.seed, job.fast, turns)
            outcome.record(index, fitted, job)
        if outcome.failure is not None:
            break
    return outcome


def _select_by_cv(classifier: Classifier, dataset: Dataset, seed: int, fast: bool) -> Classifier:
    """The candidate with the best metric on pooled inner predictions; the first of equals."""
    inner = CrossValidation if dataset.time is None else Forward
    try:
        splits = inner(folds=classifier.inner_folds).splits(dataset.sample, seed)
    except ConfigError:
        message = "A training part was too small to tune on, so the first candidate was used."
        warnings.warn(message, stacklevel=1)
        return classifier.candidates[0]
    rows = np.concatenate([split.test for split in splits])
    truth, group = dataset.y[rows], None if dataset.groups is None else dataset.groups[rows]
    fit_of = np.repeat(np.arange(len(splits)), [len(split.test) for split in splits])
    job = Job(dataset, splits, seed, fast, classifier.metric.uses_scores)
    losses = [
        classifier.metric.loss(truth, said.without_gaps(), len(dataset.classes), fit_of, group)
        for said in predict_inner(classifier.candidates, job)
    ]
    if np.isnan(losses).all():
        message = (
            f"No candidate had a value of the {classifier.metric.title}, so the first was used."
        )
        warnings.warn(message, stacklevel=1)
    return classifier.candidates[int(np.nan_to_num(np.round(losses, 12), nan=np.inf).argmin())]
