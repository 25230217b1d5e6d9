"""The results of a paper, in sentences."""

from bounds.inference.findings.comparisons import Comparison
from bounds.inference.findings.gathered import DatasetFindings
from bounds.inference.findings.performance import ByMetric
from bounds.inference.findings.ranking import Ranking
from bounds.inference.findings.thresholds import Threshold
from bounds.inference.reasons import Why
from bounds.render.wording import amount, counted, level, p_clause, percent, sentences, span
from bounds.stats.basis import is_proof
from bounds.workflows.report.paper.classifiers import value_of
from bounds.workflows.report.paper.words import COVERAGE, every, gap_in, title

_MOST_RIVALS = 5


def paragraph(found: DatasetFindings, measured: ByMetric) -> str:
    advice = found.recommendation
    name = advice.classifier or advice.best
    if name is None or advice.metric is None:
        return "No classifier could be selected."
    several = len(found.experiment.manifest.classifiers) > 1
    return sentences(
        _choice(found, len({each.classifier for each in found.estimates}) > 1),
        _quality(found, measured, name, several),
        *_tuned(found, name),
        *_thresholds(found, name),
        _differences(found, name),
        *_bounds(found),
    )


def _choice(found: DatasetFindings, several: bool) -> str | None:
    advice = found.recommendation
    constant = "significantly better than predicting one class for all"
    if advice.classifier is not None:
        better = "" if found.entry.graded else f", which was {constant}"
        return f"We {'selected' if several else 'evaluated'} {advice.classifier}{better}."
    if advice.beat_guessing:
        return f"No classifier that was {constant} met our requirements, so none was selected."
    return f"No classifier was {constant}, so none was selected."


def _quality(found: DatasetFindings, measured: ByMetric, name: str, several: bool) -> str:
    advice, metric = found.recommendation, str(found.recommendation.metric)
    interval = f"{level(found.options.confidence)} CI"
    own = measured[metric][name]
    ends = f"{interval} {span(own.low, own.high, metric)}"
    ends = ends if is_proof(own.basis) else f"approximate {ends}"
    if several:
        count = len(found.experiment.manifest.classifiers)
        rough = "approximately " * (is_proof(own.basis) and not is_proof(advice.basis))
        ends += f"; {rough}{span(advice.low, advice.high, metric)} with Bonferroni's adjustment "
        ends += f"for a selection among {count}"
    whose = "Its" if advice.classifier else f"The best estimate was that of {name}, whose"
    return f"{whose} {title(metric)} was {amount(own.value, metric)} ({ends})."


def _tuned(found: DatasetFindings, name: str) -> list[str]:
    return [
        f"On all data, tuning chose {every(f'{k} = {value_of(v)}' for k, v in e.deploy.items())}."
        for e in found.tuning
        if (e.classifier, e.estimator) == (name, found.recommendation.estimator)
    ]


def _thresholds(found: DatasetFindings, name: str) -> list[str]:
    return [
        f"At its threshold, a {each.score} of {each.threshold:.3g}, its {title(each.metric)} is at "
        f"most {percent(each.upper)} (one-sided {level(found.options.confidence)} bound from "
        f"{counted(each.rows, 'observation')}, whose coverage is {COVERAGE[each.basis]})."
        + _contradicted(each)
        for each in found.thresholds
        if each.classifier == name
    ]


def _contradicted(bound: Threshold) -> str:
    if (doubt := bound.contradicted) is None:
        return ""
    return (
        f" That bound is from the training data, and the test set did not bear it out: there the "
        f"{title(bound.metric)} was {percent(doubt.observed)}."
    )


def _differences(found: DatasetFindings, name: str) -> str | None:
    compared = found.compared.get(found.recommendation.estimator or "")
    pairs = [
        each
        for each in (compared.having(name) if compared else ())
        if each.difference is not None and each.p_adjusted is not None
    ]
    if not pairs:
        return None
    measure, confidence = title(pairs[0].metric), level(found.options.confidence)
    if len(pairs) > _MOST_RIVALS:
        apart = sum((each.p_adjusted or 0) <= found.options.level.delta for each in pairs)
        text = f"In {measure}, it differed significantly from {apart} of the {len(pairs)} others."
    else:
        gaps = every(_against(name, each, confidence, not found.has_one_pair) for each in pairs)
        text = f"The difference in {measure} was {gaps}."
        if any(map(_at_odds, pairs)):
            text += " The intervals, unlike the adjusted p-values, are for each pair alone."
    if any(each.verdict == "cannot_tell" for each in pairs):
        text += " Where a difference was not significant, equivalence was not shown either."
    return text


def _at_odds(pair: Comparison) -> bool:
    return pair.explanation is Why.INTERVAL_OF_ONE_PAIR


def _against(name: str, pair: Comparison, confidence: str, adjusted: bool) -> str:
    sign, metric = 1 if pair.a == name else -1, pair.metric
    ends = sorted(sign * end for end in (pair.low, pair.high) if end is not None)
    limits = span(ends[0], ends[1], metric, signed=True).replace("%", "") if ends else None
    own, holm = (
        "p > 0.999" if (each or 0) > 0.999 else p_clause(each or 0)
        for each in (pair.p, pair.p_adjusted)
    )
    p = f"unadjusted {own}, adjusted {holm}" if adjusted else holm
    interval = (
        f"{'approximate ' * (not is_proof(pair.interval_basis))}{confidence} CI {limits}; "
        if limits
        else ""
    )
    gap = gap_in(sign * (pair.difference or 0), metric)
    return f"{gap} for {name} minus {pair.b if sign > 0 else pair.a} ({interval}{p})"


def _bounds(found: DatasetFindings) -> list[str]:
    return [
        f"Not allowing for any selection, a one-sided {level(found.options.confidence)} bound "
        f"from its training data puts its error rate at no more than {percent(each.upper)}; "
        f"the bound's coverage is {COVERAGE[each.basis]}."
        for each in found.bounds
        if each.classifier == found.recommendation.classifier and each.headline and each.basis
        if not each.vacuous and not _held_out(found, each.estimator)
    ]


def _held_out(found: DatasetFindings, estimator: str) -> bool:
    return next(each.traits.held_out for each in found.entry.estimators if each.name == estimator)


def over_datasets(ranking: Ranking) -> str | None:
    test = ranking.test
    if test is None:
        return None
    statistic = f"chi-square = {test.chi2:.2f}" + ("" if test.f is None else f", F = {test.f:.2f}")
    pairs = counted(len(ranking.comparisons), "pair")
    outcome = f"{ranking.differing} of {pairs} differed significantly"
    holm = ", adjusted over all pairs (Holm, 1979)" * (test.classifiers > 2)
    if test.too_few:
        outcome = "the data sets were too few for any to differ significantly"
    return (
        f"We ranked {test.classifiers} classifiers on each of {len(test.datasets)} data sets "
        "(Demšar, 2006), and applied Friedman's test in its F form (Iman and Davenport, 1980): "
        f"{statistic}, {p_clause(test.p)}. Pairs were compared by Wilcoxon's signed-rank test"
        f"{holm}; {outcome}."
    )
