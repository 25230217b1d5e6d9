"""The methods of a paper: data, classifiers, resampling, intervals, comparisons and software."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bounds.inference.findings.estimates import Estimate
from bounds.inference.findings.gathered import DatasetFindings
from bounds.inference.findings.performance import ByMetric
from bounds.inference.methods.method import Method
from bounds.inference.methods.table import DIFFERENCES, INTERVALS, TESTS
from bounds.metrics.statistic import Statistic
from bounds.metrics.table import METRICS
from bounds.render.wording import counted, level, percent, sentences
from bounds.stats.arrays import Mask
from bounds.stats.basis import Basis
from bounds.store.experiment import Evaluation
from bounds.store.records import Labels
from bounds.workflows.report.paper import subgroups
from bounds.workflows.report.paper.classifiers import fitted_elsewhere, fitted_here, used_predictors
from bounds.workflows.report.paper.words import COVERAGE, every, gap_in, held_out, part_of, title
from bounds.workflows.report.sections.audit import libraries

# With this begins the end of a method's phrase that is only true of several fits.
_OF_REFITS = ", with any variance between the resampled fits"


def paragraphs(
    found: DatasetFindings, runs: Evaluation, measured: ByMetric, plots: Sequence[str]
) -> list[str]:
    """By the estimator that decides. All classifiers that were run are named, shown or not."""
    estimate = next(each for each in found.estimates if each.estimator == runs.estimator.name)
    # Of predictions made elsewhere, nobody here knows how they were fitted.
    manifest, here = found.experiment.manifest, not runs.imported
    models = fitted_here(manifest, runs) if here else fitted_elsewhere(manifest.classifiers)
    return [
        sentences(*_data(found, runs), models),
        sentences(
            *_resampling(runs, estimate, here),
            *_measures(found, runs, measured, estimate),
            f"We plotted {every(plots)}." if plots else None,
            *_intervals(found, runs, measured),
        ),
        sentences(
            *_comparisons(found, runs),
            _selection(found, runs),
            subgroups.methods(found, measured),
            _software(found, here),
        ),
    ]


def _data(found: DatasetFindings, runs: Evaluation) -> list[str]:
    entry, known = found.entry, found.entry.predictors
    outcome = f" The outcome variable was '{known.outcome}'." if known and known.outcome else ""
    said = [f"The data set {entry.name} had {_sample(runs, runs.labels)}.{outcome}"]
    if entry.stakes.positive is not None:
        said.append(f"The positive class was '{runs.labels.classes[entry.stakes.positive]}'.")
    if entry.sampling == "by_class":
        said.append("The classes were sampled separately, so their shares are not prevalences.")
    if entry.features:
        said.append(_predictors(found))
    if known:
        gaps = [counted(known.incomplete, "observation")] * (known.incomplete > 0)
        gaps += [f"{known.incomplete_tested:,} of the test set"] * (known.incomplete_tested > 0)
        said.append(f"A value was missing in {every(gaps)}." if gaps else "No value was missing.")
    return said


def _predictors(found: DatasetFindings) -> str:
    """Only those that some classifier uses, as far as that can be told."""
    known, entries = found.entry.predictors, found.experiment.manifest.classifiers
    names, count, noun = known.names if known else [], found.entry.features, "predictor"
    if all(each.settings.get("features") for each in entries):
        used = [used_predictors(each, known) for each in entries]
        if all(used):
            names = [name for name in names if any(name in (own or ()) for own in used)]
            count = len(names)
        else:
            noun = "candidate predictor"
    which = f" ({every(names)})" * bool(names)
    return f"There {'was' if count == 1 else 'were'} {counted(count, noun)}{which}."


def _sample(runs: Evaluation, labels: Labels, rows: Sequence[int] | None = None) -> str:
    kept = slice(None) if rows is None else list(rows)
    y = np.array(labels.y)[kept]
    text = counted(len(y), "observation")
    groups = None if labels.groups is None else np.array(labels.groups)[kept]
    if runs.imported and groups is not None and len(np.unique(groups)) == len(y):
        groups = None  # a case that was answered several times is stored as a group

    def within(own: Mask) -> str:
        return "" if groups is None else f" in {counted(len(np.unique(groups[own])), 'group')}"

    text += within(y >= 0)
    codes, sizes = np.unique(y, return_counts=True)
    if runs.dataset.graded:
        return text
    if len(codes) > 10:
        return f"{text} ({len(codes)} classes of {sizes.min():,} to {sizes.max():,})"
    parts = zip(codes.tolist(), sizes.tolist(), strict=True)
    classes = (f"{size:,} of class '{labels.classes[c]}'{within(y == c)}" for c, size in parts)
    return f"{text} ({every(classes)})"


def _resampling(runs: Evaluation, estimate: Estimate, here: bool) -> list[str]:
    traits, settings = runs.estimator.traits, runs.estimator.settings
    stratified = "stratified " * bool(settings.get("stratify"))
    if traits.one_fit and not here:
        said = ["All of these observations served as the test set."]
        if estimate.answers:
            said.append(
                f"Each classifier gave {estimate.answers:,} answers to them, and those to one "
                "observation were averaged and treated as one group."
            )
        return said
    if traits.one_fit:
        tested = _sample(runs, runs.tested_labels, runs.splits[0].test)
        drawn = "" if settings.get("own") else f"{stratified}random "
        kind = "separate" if traits.on_test_file else f"{drawn}held-out"
        how = f"on a {kind} test set of {tested}"
        how += f", after training on the other {len(runs.labels.y) - estimate.n:,}" * (
            not traits.on_test_file
        )
    elif traits.with_replacement:
        how = (
            f"from {counted(estimate.splits, 'bootstrap sample')}: error rates by the .632+ rule "
            "(Efron and Tibshirani, 1997), and other measures out of bag"
        )
    elif traits.ordered:
        how = f"by {traits.title} over {counted(estimate.splits, 'period')}, each predicted from "
        how += "the earlier ones"
    elif traits.averages_splits:
        how = f"by {traits.title}, in {counted(estimate.splits, 'split')}"
    elif not (traits.repeatable or traits.shape) or (estimate.folds or 1) == 1:
        how = f"by {traits.title}"
    else:
        repeats = estimate.splits // (estimate.folds or 1)
        how = f"by {stratified}{estimate.folds}-fold {traits.title}"
        how += f", repeated {repeats} times" * (repeats > 1)
    said = [f"Performance was estimated {how}."]
    if "column" in settings:
        said.append(f"The folds were given by the variable '{settings['column']}'.")
    elif "splitter" in settings:
        said.append(f"The splits were made by {settings['splitter']}.")
    if runs.labels.groups is not None and here and not traits.on_test_file:
        known = runs.dataset.predictors
        by = f", as derived from the variable '{known.group}'," if known and known.group else ""
        said.append(f"No group{by} was split between training and test data.")
    return said


def _measures(
    found: DatasetFindings, runs: Evaluation, measured: ByMetric, estimate: Estimate
) -> list[str]:
    stakes, kinds = found.entry.stakes, [METRICS[name] for name in measured]
    said = [f"We report {every(each.in_full or title(each.name) for each in kinds)}."]
    statistics = [each for each in kinds if issubclass(each, Statistic)]
    if runs.estimator.traits.resamples:
        units = estimate.groups or estimate.n
        singly = estimate.folds is not None and estimate.folds in (1, units)
        within = [each.title for each in statistics if each.within_splits and not singly]
        said.append(
            f"The {every(within)} was computed within each {part_of(runs)} and averaged, with "
            "each weighted by its pairs of a positive and a negative observation"
            f"{' from different groups' * bool(estimate.groups)}, so that one without such a pair "
            "does not count; the other measures pool all held-out predictions."
            if within
            else "All measures pool the held-out predictions."
        )
    if len(runs.tested_labels.classes) > 2 and (means := [k.title for k in statistics if k.macro]):
        said.append(f"For {every(means)}, each class against the rest counted equally.")
    if runs.may_refer:
        said.append(
            "A referred observation counts as wrong, except in the miss rate and the false alarm "
            "rate, where it stays in the denominator."
        )
    if stakes.costs is not None:
        said.append(
            f"A false negative was given a cost of {stakes.costs.miss:g}, and a false positive "
            f"of {stakes.costs.false_alarm:g}."
        )
    moved = [k for k in kinds if k(stakes.positive, stakes.costs).uses_class_shares]
    if stakes.prevalence is not None:
        names = [title(each.name) for each in moved if each.aspect != "error"]
        said.append(f"We computed {every(names)} at a prevalence of {percent(stakes.prevalence)}.")
    return said


def _intervals(found: DatasetFindings, runs: Evaluation, measured: ByMetric) -> list[str]:
    uses: dict[tuple[str, Basis], dict[str, None]] = {}
    for each in (each for rows in measured.values() for each in rows.values()):
        if each.method and each.basis:
            uses.setdefault((each.method, each.basis), {})[title(each.metric)] = None
    by_method: dict[str, dict[Basis, list[str]]] = {}
    for (method, basis), names in uses.items():
        by_method.setdefault(method, {})[basis] = list(names)
    new = "observations" if runs.tested_labels.groups is None else "groups"
    said = [
        f"Confidence intervals (CI) are two-sided at {level(found.options.confidence)}, and are "
        f"for the performance of {_about(found, runs)} on new {new} from the same population."
    ]
    for method, bases in by_method.items():
        names = dict.fromkeys(name for each in bases.values() for name in each)
        opening = "We" if len(by_method) == 1 else f"For {every(names)} we"
        grounds = (COVERAGE[b] + f" ({every(n)})" * (len(bases) > 1) for b, n in bases.items())
        said.append(
            f"{opening} used {_phrase(INTERVALS, method, runs)}; its coverage is "
            f"{', or '.join(grounds)}."
        )
    if any(_at_corners(found, name) for name in measured):
        said.append(
            "At the given prevalence, the limits of a measure of the confusion matrix follow from "
            "Bonferroni-adjusted limits of sensitivity and specificity."
        )
    return said


def _about(found: DatasetFindings, runs: Evaluation) -> str:
    if not runs.estimator.traits.resamples:
        return (
            "the given classifier" if runs.imported else "the classifier fitted on the training set"
        )
    own = [each for each in found.estimates if each.estimator == runs.estimator.name]
    others = [each.classifier for each in own if each.about != "all_rows"]
    of_splits = "the average classifier fitted on a training set"
    if len(others) == len(own):
        return of_splits
    but = f" (for {every(others)}, of {of_splits})" if others else ""
    return f"the classifier fitted on all of these data{but}"


def _at_corners(found: DatasetFindings, metric: str) -> bool:
    kind = METRICS[metric]
    of_labels = issubclass(kind, Statistic) and not kind.uses_scores
    return of_labels and found.entry.stakes.prevalence is not None


def _phrase(table: Mapping[str, Method[Any]], name: str, runs: Evaluation) -> str:
    unit = "observation" if runs.tested_labels.groups is None else "group"
    probed = any(run.probes and run.probes.packed for run in runs.runs)
    probes = " and of predictions for synthetic observations" * probed
    text = table[name].in_a_paper.format(unit=unit, probes=probes) or f"the method '{name}'"
    return text if runs.estimator.traits.resamples else text.partition(_OF_REFITS)[0]


def _comparisons(found: DatasetFindings, runs: Evaluation) -> list[str]:
    pairs = (each for each in found.comparisons.samples() if each.estimator == runs.estimator.name)
    pair = next((each for each in pairs if each.method and each.basis), None)
    if pair is None or pair.method is None or pair.basis is None:
        return []
    test = _phrase(TESTS, pair.method, runs)
    said = [
        f"Classifiers were compared in {title(pair.metric)} on the same {held_out(found)}"
        f"observations, using {test}; its level is {COVERAGE[pair.basis]}.",
        "The p-value is two-sided."
        if found.has_one_pair
        else "P-values are two-sided, and adjusted over all pairs (Holm, 1979).",
    ]
    if TESTS[pair.method].of_typical_group:
        said.append("The test concerns the typical group.")
    if pair.interval_method and pair.interval_basis:
        interval = _phrase(DIFFERENCES, pair.interval_method, runs)
        how = "the same method" if interval == test else interval
        subject, its = "Intervals of differences are unadjusted, and use", "their"
        if found.has_one_pair:
            subject, its = "The interval of the difference uses", "its"
        coverage = f"; {its} coverage is {COVERAGE[pair.interval_basis]}"
        said.append(f"{subject} {how}{coverage * (pair.interval_basis != pair.basis)}.")
    return said


def _selection(found: DatasetFindings, runs: Evaluation) -> str | None:
    advice = found.recommendation
    if len(runs.runs) < 2 or advice.best is None:
        return None
    merit = {
        "size": "with the fewest stored parameters",
        "operations": "with the fewest arithmetic operations for one prediction",
        "latency": "that predicted fastest",
        None: "with the best estimate",
    }[advice.prefer]
    adjusted = f"at {level(found.options.confidence)} confidence, adjusted for their number"
    were = [f"significantly better than predicting one class for all ({adjusted})"]
    were *= not found.entry.graded
    were += ["within our limits on size and speed"] * bool(advice.over_limits)
    shown = {each.classifier for each in found.estimates}
    if len(shown) == 1:  # the user chose, and not the data
        return f"Of the classifiers, we report on {every(shown)} alone."
    among = f" among {every(sorted(shown))}" * (len(shown) < len(runs.runs))
    if advice.classifier is None:
        were += ["not shown to fail our requirements"] * bool(advice.fails_checks)
        return f"To be selected, a classifier had to be {every(were)}."
    if advice.tolerance is None:
        were.append("not significantly worse than another such classifier")
        return f"We selected the classifier {merit} of those{among} that were {every(were)}."
    if advice.classifier in advice.passes_checks:
        were.append("shown to meet our requirements")
    elif advice.fails_checks:
        were.append("not shown to fail our requirements")
    pool = f"the classifiers{among}" + (f" that were {every(were)}" if were else "")
    if advice.prefer is None:
        return f"Of {pool}, we selected the one {merit}."
    within = gap_in(advice.tolerance, str(advice.metric)).lstrip("+")
    return (
        f"Of {pool}, we kept those whose estimated {title(str(advice.metric))} was within "
        f"{within} of the best, and selected the one {merit}."
    )


def _software(found: DatasetFindings, here: bool) -> str:
    from importlib.metadata import version  # late: the terminal's report has no time for it

    text = f"The analysis used the Python package bounds {version('bounds')}"
    if not here:
        return f"{text}."
    used = libraries(found.experiment)
    names = [
        f"{name} {versions}" + " (Pedregosa et al., 2011)" * (name == "scikit-learn")
        for name, versions in used.items()
        if name not in ("bounds", "python")
    ]
    return f"{text} with {every(names)}, and the random seed {found.experiment.manifest.seed}."
