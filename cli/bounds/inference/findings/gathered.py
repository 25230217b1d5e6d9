"""Everything that a report says, gathered once for all formats."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
from msgspec import Struct

from bounds.errors import ResultsError
from bounds.inference import messages
from bounds.inference.findings.auc import Auc, aucs
from bounds.inference.findings.checks.configured import Checked, checked
from bounds.inference.findings.checks.judgement import Judgement
from bounds.inference.findings.classes import ClassError, HardRow, by_class, hard_rows
from bounds.inference.findings.comparisons import Comparison, Judged
from bounds.inference.findings.estimates import Estimate, estimates
from bounds.inference.findings.metrics import MetricValue, listed_metrics, metric_values
from bounds.inference.findings.pairs import PairRows
from bounds.inference.findings.ranking import Ranking, ranking_lists, rankings
from bounds.inference.findings.recommendation import Contest, Recommendation, recommend
from bounds.inference.findings.risk_bounds import Bound, risk_bounds
from bounds.inference.findings.sizes import Size, sizes
from bounds.inference.findings.subgroups import SubgroupGap, SubgroupValue, by_subgroup
from bounds.inference.findings.thresholds import Threshold, thresholds
from bounds.inference.findings.tuning import Tuning, tunings
from bounds.inference.level import Level
from bounds.inference.losses import Losses
from bounds.inference.messages import Message
from bounds.inference.options import Options
from bounds.inference.reasons import Why
from bounds.inference.rows import Chained, joined
from bounds.inference.selection import Selection, deciding
from bounds.store.curves import Curves, read_curves
from bounds.store.experiment import Evaluation, Results, StoredExperiment
from bounds.store.records import DatasetEntry

R = TypeVar("R")

_LISTS = (
    "estimates",
    "comparisons",
    "bounds",
    "classes",
    "metrics",
    "subgroups",
    "subgroup_gaps",
    "auc",
    "costs",
    "hard_rows",
    "tuning",
    "thresholds",
    "warnings",
    "failures",
    "checks",
)


class Facts(Struct, frozen=True, kw_only=True):
    """A data set's size and classes."""

    experiment: str
    dataset: str
    source: str
    fingerprint: str
    rows: int
    features: int
    groups: int | None
    classes: dict[str, int]  # the rows of each
    positive: str | None
    majority_class: str | None  # None, with no classes, if only right and wrong are known
    majority_error: float | None  # of always guessing it, on these rows


@dataclass(frozen=True, eq=False)
class DatasetFindings:
    """The findings about one data set of one experiment, after the filters."""

    experiment: StoredExperiment
    entry: DatasetEntry
    options: Options
    facts: Facts | None  # None if its labels cannot be read
    checked: Checked  # of all classifiers
    checks: list[Judgement]
    recommendation: Recommendation
    estimates: list[Estimate]
    compared: dict[str, PairRows[Comparison]]  # by estimator, if it has any pair
    has_one_pair: bool  # then no p-value is adjusted
    bounds: list[Bound]
    classes: list[ClassError]  # these five are of the deciding estimator only
    metrics: list[MetricValue]
    subgroups: list[SubgroupValue]
    subgroup_gaps: list[SubgroupGap]
    hard_rows: list[HardRow]
    costs: list[Size]
    auc: list[Auc]
    curves: Curves | None
    tuning: list[Tuning]
    thresholds: list[Threshold]
    warnings: list[Message]
    failures: list[Message]

    @property
    def in_place_of_error(self) -> list[MetricValue]:
        """The values by the deciding metric, if that is people's word or error means nothing."""
        if self.entry.sampling != "by_class" and not self.entry.metric.word_for:
            return []
        metric = self.recommendation.metric
        return [each for each in self.metrics if each.metric == metric and each.value is not None]

    @property
    def imported(self) -> bool:
        """Whether the predictions were made elsewhere."""
        return any(each.imported for each in self.experiment.evaluations)

    @property
    def learners(self) -> list[str]:
        """The classifiers that are shown, but for any that never looks at a row."""
        blind = {each.classifier for each in self.costs if each.numbers in (0, 1)}
        return list(
            dict.fromkeys(e.classifier for e in self.estimates if e.classifier not in blind)
        )

    @property
    def comparisons(self) -> Chained[Comparison]:
        """Of all estimators. They may be millions: ask `compared` for the few that are needed."""
        return Chained(list(self.compared.values()))


@dataclass(frozen=True, eq=False)
class Findings:
    """The findings about a results folder."""

    options: Options
    experiments: tuple[StoredExperiment, ...]
    datasets: list[DatasetFindings]
    warnings: list[Message]  # about no one data set
    complete: bool  # no run is missing or unreadable; some may have failed
    rankings: list[Ranking]

    def lists(self) -> dict[str, Sequence[Any]]:
        """The flat lists of the JSON report."""
        lists = {name: joined([getattr(each, name) for each in self.datasets]) for name in _LISTS}
        lists["warnings"] = [*self.warnings, *lists["warnings"]]
        return {
            "datasets": [each.facts for each in self.datasets if each.facts],
            "recommendations": [each.recommendation for each in self.datasets],
            **lists,
            **ranking_lists(self.rankings),
        }


def findings(results: Results, options: Options, selection: Selection) -> Findings:
    """Judge all runs, and then keep what is selected: a filter changes no number."""
    selection.check(results)
    datasets = [
        _of_dataset(experiment, entry, options, selection)
        for experiment in results.experiments
        for entry in experiment.manifest.datasets
        if selection.has_dataset(entry.name)
    ]
    shown = tuple(dict.fromkeys(each.experiment for each in datasets))
    warnings = [Message(message=text) for text in (*results.unreadable, *results.warnings)]
    warnings += [warning for each in shown for warning in messages.experiment_warnings(each)]
    complete = not results.unreadable and all(gap.failed for each in shown for gap in each.gaps)
    return Findings(
        options, shown, datasets, warnings, complete, rankings(shown, options, selection)
    )


def _of_dataset(
    experiment: StoredExperiment, entry: DatasetEntry, options: Options, selection: Selection
) -> DatasetFindings:
    options = replace(options, margin=options.margin or experiment.manifest.margin)
    evaluations = [each for each in experiment.evaluations if each.dataset is entry]
    shown = [e for e in evaluations if e.runs and selection.has_estimator(e.estimator.name)]
    measured, decides = sizes(evaluations, experiment.manifest.limits), deciding(shown)
    recommendation = Recommendation(
        experiment=experiment.name,
        dataset=entry.name,
        reason=Why.APPARENT_ONLY if shown else Why.NO_RUNS,
    )
    gate = checked(experiment, entry, options.level)
    estimated: list[Estimate] = []
    compared: dict[str, PairRows[Comparison]] = {}
    classes: list[ClassError] = []
    metrics: list[MetricValue] = []
    levels: list[SubgroupValue] = []
    gaps: list[SubgroupGap] = []
    hard: list[HardRow] = []
    family = 0
    for evaluation in shown:
        losses = Losses.of(evaluation)
        pairs = Judged(evaluation, options, losses)
        family = max(family, pairs.family)
        estimated += estimates(evaluation, options, losses)
        if listed := pairs.listed(selection):
            compared[evaluation.estimator.name] = listed
        if evaluation is decides:
            by_name = {each.classifier: each for each in measured}
            contest = Contest(evaluation, losses, pairs, by_name, experiment.manifest, gate)
            recommendation = recommend(contest, options, selection)
            if not entry.graded:
                classes = by_class(evaluation, losses, options)
                count = len(evaluation.tested_labels.classes)
                for metric in listed_metrics(entry.stakes, count, evaluation.may_refer):
                    metrics += metric_values(evaluation, losses, options, metric)
            elif entry.metric.word_for:
                metrics = metric_values(evaluation, losses, options, entry.metric)
            levels, gaps = by_subgroup(evaluation, losses, options)
            hard = hard_rows(evaluation, losses, selection)
    failed = [gap for gap in experiment.gaps if gap.failed and gap.dataset == entry.name]
    curves, unread = _curves(experiment, entry)
    warnings = messages.dataset_warnings(experiment, entry, evaluations) + unread
    warnings += [
        Message(experiment=experiment.name, dataset=entry.name, message=text)
        for text in gate.problems
    ]
    return DatasetFindings(
        experiment=experiment,
        entry=entry,
        options=options,
        facts=_facts(evaluations) if evaluations else None,
        checked=gate,
        checks=_kept(gate.judgements, selection),
        recommendation=recommendation,
        estimates=_kept(estimated, selection),
        compared=compared,
        has_one_pair=family == 1,
        bounds=_kept(risk_bounds(evaluations, options.level), selection),
        classes=_kept(classes, selection),
        metrics=_kept(metrics, selection),
        subgroups=_kept(levels, selection),
        subgroup_gaps=_kept(gaps, selection),
        hard_rows=hard,
        costs=_kept(measured, selection),
        auc=_kept((row for each in shown for row in aucs(each, options)), selection),
        curves=curves,
        tuning=_kept((row for each in evaluations for row in tunings(each)), selection),
        thresholds=_kept(thresholds(evaluations, decides, options.level), selection),
        warnings=_kept(warnings, selection),
        failures=_kept(messages.of_gaps(experiment, failed), selection),
    )


def findings_for(experiment: StoredExperiment, entry: DatasetEntry) -> DatasetFindings:
    """What a report with no options says of this data set."""
    options = Options(Level(experiment.manifest.confidence))
    return _of_dataset(experiment, entry, options, Selection())


def recommendation_for(experiment: StoredExperiment, entry: DatasetEntry) -> Recommendation:
    """And what it recommends."""
    return findings_for(experiment, entry).recommendation


def _curves(
    experiment: StoredExperiment, entry: DatasetEntry
) -> tuple[Curves | None, list[Message]]:
    try:
        return read_curves(experiment, entry), []
    except ResultsError as error:
        return None, [Message(experiment=experiment.name, dataset=entry.name, message=str(error))]


def _kept(rows: Iterable[R], selection: Selection) -> list[R]:
    """The rows whose classifier and estimator, if they have any, are selected."""

    def selected(row: R) -> bool:
        name, estimator = getattr(row, "classifier", None), getattr(row, "estimator", None)
        return (name is None or selection.has_classifier(name)) and (
            estimator is None or selection.has_estimator(estimator)
        )

    return list(filter(selected, rows) if selection.classifiers or selection.estimators else rows)


def _facts(evaluations: Sequence[Evaluation]) -> Facts:
    entry, labels = evaluations[0].dataset, evaluations[0].labels
    counts = np.bincount(labels.y, minlength=len(labels.classes))
    positive = entry.metric.positive
    return Facts(
        experiment=evaluations[0].experiment,
        dataset=entry.name,
        source=entry.source,
        fingerprint=entry.fingerprint,
        rows=len(labels.y),
        features=entry.features,
        groups=None if labels.groups is None else len(set(labels.groups)),
        classes={} if entry.graded else dict(zip(labels.classes, counts.tolist(), strict=True)),
        positive=None if positive is None else labels.classes[positive],
        majority_class=None if entry.graded else labels.classes[counts.argmax()],
        majority_error=None if entry.graded else float(1 - counts.max() / counts.sum()),
    )
