"""What to ship: the cheapest classifier within a tolerance of the best estimate."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from msgspec import Struct, structs

from bounds.inference import reasons
from bounds.inference.findings.beating_guesses import Guessing, against_chance, against_guessing
from bounds.inference.findings.checks.configured import Checked
from bounds.inference.findings.comparisons import Judged
from bounds.inference.findings.sizes import Size
from bounds.inference.losses import Losses
from bounds.inference.methods.table import TESTS
from bounds.inference.options import Options
from bounds.inference.reasons import Notes, Reason, Why, distinct
from bounds.inference.selection import Selection
from bounds.inference.statements import difference_limits, obstacle, optional, simultaneous
from bounds.metrics.balanced_error import BalancedError
from bounds.metrics.prediction import REFER
from bounds.metrics.table import MetricName
from bounds.stats.arrays import Ints, Mask
from bounds.stats.basis import Basis, is_proof, weakest
from bounds.store.experiment import Evaluation
from bounds.store.records import RULE, Manifest, Preference

_MOST_TOLERANCE = 0.02  # by default, unless the metric has a unit of its own


class Recommendation(Struct, frozen=True, kw_only=True):
    """The classifier to deploy for one data set, or why there is none. Lists go best first."""

    experiment: str
    dataset: str
    classifier: str | None = None
    reason: Reason
    estimator: str | None = None  # the one that decides
    metric: MetricName | None = None
    prefer: Preference | None = None  # None where no size or latency is known
    best: str | None = None  # by the estimate
    tied: list[str] = []  # the others that no classifier is shown to beat
    beats_all: bool = False  # `classifier` is shown to beat every other, but those left out
    beat_guessing: list[str] = []  # shown to beat every constant guess, allowing for all tried
    over_limits: list[str] = []
    passes_checks: list[str] = []  # allowing for the choice
    fails_checks: list[str] = []
    tolerance: float | None = None  # None under the first rule
    within_tolerance: list[str] = []  # those that `classifier` is the cheapest of
    guess: str | None = None  # the class that is best to guess always
    guess_metric: MetricName | None = None  # by which guessing has to be beaten
    guess_value: float | None = None
    value: float | None = None  # of the metric, for `classifier`, or for `best` if that is None
    low: float | None = None  # allowing for its being chosen
    high: float | None = None
    worse_by_at_most: float | None = None  # than whichever classifier is truly the best
    basis: Basis | None = None  # the weakest among these statements
    note: Notes = ()


@dataclass(frozen=True, eq=False)
class Contest:
    """The runs of the deciding estimator, and what is known of them already."""

    evaluation: Evaluation
    losses: Losses
    comparisons: Judged
    sizes: Mapping[str, Size]
    manifest: Manifest
    checked: Checked

    @property
    def by_first_rule(self) -> bool:
        return self.manifest.rule < RULE

    @property
    def limits_a_class(self) -> bool:
        """Whoever limits one class's rate accepts more mistakes in all than a guess may make."""
        limited = self.checked.limit_a_class or any(run.cut for run in self.evaluation.runs)
        return limited and not self.by_first_rule


def recommend(contest: Contest, options: Options, selection: Selection) -> Recommendation:
    """Choose among the selected classifiers. Every statement allows for all that were run."""
    evaluation, sizes = contest.evaluation, contest.sizes
    if contest.by_first_rule and options.test is None:
        contest, options = _with_first_test(contest, options)
    losses, compared, remark = _by_usable_metric(contest, options)
    blank = Recommendation(
        experiment=evaluation.experiment,
        dataset=evaluation.dataset.name,
        estimator=evaluation.estimator.name,
        metric=losses.metric.name,
        reason=Why.NO_RUNS,
    )
    ranked = [losses.names[at] for at in np.argsort(losses.evidence.estimate, kind="stable")]
    selected = [name for name in ranked if selection.has_classifier(name)]
    valueless = {name: why for name, why in zip(losses.names, losses.missing, strict=True) if why}
    ranked = [name for name in selected if name not in valueless]
    lopsided = contest.limits_a_class and not losses.metric.uses_scores
    both_ways = losses if losses.metric.exposes_guessing and not lopsided else _balanced(contest)
    if (why := obstacle(losses) or obstacle(both_ways)) or not ranked:
        return structs.replace(
            blank, reason=why or next(map(valueless.get, selected), None) or Why.NO_RUNS
        )
    left_out = [
        reasons.NotJudged(tuple(name for name in selected if valueless.get(name) == why), why)
        for why in distinct(*map(valueless.get, selected))
    ]
    graded = evaluation.dataset.graded
    against = against_chance if lopsided or both_ways.metric.loss_of_any_guess else against_guessing
    guessing = Guessing(set(ranked)) if graded else against(both_ways, options)
    useful = [name for name in ranked if name in guessing.beaten_by]
    over = [name for name in ranked if name in sizes and not sizes[name].within_limits]
    prefer = contest.manifest.prefer if all(name in sizes for name in ranked) else None
    field = _Field(
        ranked[0],
        [name for name in useful if name not in over],
        prefer,
        filtered=len(selected) < len(losses.names),
        limited=bool(set(useful) & set(over)),
    )
    if not field.names:
        choice = _Choice([], Why.ALL_OVER_LIMITS if useful else Why.NONE_BEATS_GUESSING)
    elif contest.by_first_rule:
        pool = compared.unbeaten(field.names)
        how = reasons.Chosen(len(useful), len(pool), prefer, field.filtered, field.limited, graded)
        choice = _Choice(pool, how)
    else:
        choice = _within_tolerance(contest, losses, field)
    chosen, reason = _cheapest(choice.pool, sizes, prefer), choice.reason
    unsized = [name for name in choice.pool if prefer and sizes[name].by(prefer) is None]
    unknown = Why.SIZE_UNKNOWN if prefer == "size" else Why.OPERATIONS_UNKNOWN
    if chosen in unsized and isinstance(reason, reasons.Chosen | reasons.ChosenWithin):
        reason = replace(reason, prefer=None)  # no size has decided
    if chosen is not None and len(ranked) == 1:
        reason = Why.ONLY_ONE_JUDGED if graded else Why.BEATS_GUESSING
    tied = [name for name in compared.unbeaten(ranked) if name != ranked[0]]
    named_as_left_out = len(selected) - len(ranked)
    found = structs.replace(
        blank,
        classifier=chosen,
        reason=reason,
        prefer=prefer,
        best=ranked[0],
        tied=tied,
        beats_all=0 < compared.wins(chosen) == len(losses.names) - named_as_left_out - 1,
        beat_guessing=[] if graded else useful,
        over_limits=over,
        passes_checks=[name for name in ranked if name in contest.checked.passing],
        fails_checks=[name for name in ranked if name in contest.checked.failing],
        tolerance=choice.tolerance,
        within_tolerance=[] if choice.tolerance is None else choice.pool,
        guess=guessing.label,
        guess_metric=None if graded else both_ways.metric.name,
        guess_value=guessing.value,
        basis=guessing.basis,
        note=distinct(remark, *left_out, unknown if unsized else None, *guessing.notes),
    )
    return _with_limits(found, losses, options)


@dataclass(frozen=True)
class _Field:
    """The classifiers that beat guessing and are within the limits, by their estimates."""

    best: str  # of all that are selected
    names: list[str]
    prefer: Preference | None
    filtered: bool
    limited: bool


@dataclass(frozen=True)
class _Choice:
    pool: list[str]  # of which the cheapest is recommended
    reason: Reason
    tolerance: float | None = None


def _within_tolerance(contest: Contest, losses: Losses, field: _Field) -> _Choice:
    checked = contest.checked
    not_failing = [name for name in field.names if name not in checked.failing]
    passing = [name for name in not_failing if name in checked.passing]
    set_for = [name for name in not_failing if name in checked.by_threshold]
    left = passing or set_for or not_failing
    if not left:
        return _Choice([], Why.ALL_FAIL_CHECKS)
    estimate = dict(zip(losses.names, losses.evidence.estimate * losses.scale, strict=True))
    tolerance = contest.manifest.tolerance
    if tolerance is None:
        tolerance = _standard_error(losses.only(losses.names.index(left[0])))
        if "costs" not in losses.metric.needs:
            tolerance = min(tolerance, _MOST_TOLERANCE)
    pool = [name for name in left if round(estimate[name] - estimate[left[0]] - tolerance, 12) <= 0]
    narrowed: reasons.ByChecks = "set_for" if left != not_failing else "not_failed"
    how = reasons.ChosenWithin(
        left=len(left),
        close=len(pool),
        leader=None if estimate[left[0]] == estimate[field.best] else left[0],
        tolerance=tolerance,
        metric=losses.metric.name,
        prefer=field.prefer,
        filtered=field.filtered,
        limited=field.limited,
        graded=contest.evaluation.dataset.graded,
        checks="passed" if passing else narrowed if left != field.names else None,
    )
    return _Choice(pool, how, tolerance)


def _standard_error(one: Losses) -> float:
    """Of one classifier's estimate, from the luck of the rows alone. A group counts as a row."""
    evidence = one.evidence
    if evidence.moments is not None:
        return float(np.sqrt(evidence.moments.variance[0])) * one.scale
    if one.aspect != "weighted":
        return float(np.sqrt(evidence.estimate[0] * (1 - evidence.estimate[0]) / one.units))
    weights = one.class_weights
    counted = np.flatnonzero(weights * one.trials.class_counts).tolist()
    return math.hypot(*(weights[code] * _standard_error(one.of_class(code)) for code in counted))


class _ReferralsFlagged(BalancedError):
    """A referral is no mistake of judgement: a band is tried as its threshold for misses."""

    def counts_against(self, labels: Ints, truth: Ints | int) -> Mask:
        return np.asarray(np.where(labels == REFER, self.positive or 0, labels) != truth)


def _balanced(contest: Contest) -> Losses:
    evaluation = contest.evaluation
    flagged = _ReferralsFlagged(evaluation.dataset.stakes.positive)
    return contest.losses.by(flagged if evaluation.may_refer else BalancedError())


def _with_first_test(contest: Contest, options: Options) -> tuple[Contest, Options]:
    """The first rule goes by the tests that were the defaults then, or its choice would move."""
    evaluation = contest.evaluation
    test = TESTS["mcnemar" if evaluation.estimator.traits.one_fit else "guarded"]
    if not test.applies(contest.losses.by(evaluation.dataset.metric)):
        return contest, options
    options = replace(options, test=test.name)
    if contest.comparisons.go_by(test.name):
        return contest, options
    return replace(contest, comparisons=Judged(evaluation, options, contest.losses)), options


def _by_usable_metric(contest: Contest, options: Options) -> tuple[Losses, Judged, Reason | None]:
    evaluation = contest.evaluation
    losses = contest.losses.by(evaluation.dataset.metric)
    if not (losses.trials.design.by_class and losses.uses_class_shares):
        return losses, contest.comparisons, None
    balanced = BalancedError()
    evaluation = replace(
        evaluation, dataset=structs.replace(evaluation.dataset, stakes=balanced.stakes)
    )
    return losses.by(balanced), Judged(evaluation, options, losses), Why.BY_BALANCED_ERROR


def _cheapest(
    pool: Sequence[str], sizes: Mapping[str, Size], prefer: Preference | None
) -> str | None:
    """Of equally cheap ones the first, which has the lowest estimate."""

    def cost(name: str) -> float:
        if prefer is None:
            return 0
        known = sizes[name].by(prefer)
        return math.inf if known is None else known

    return min(pool, key=cost, default=None)


def _with_limits(found: Recommendation, losses: Losses, options: Options) -> Recommendation:
    """Add how good the choice is, and how far it may fall short of the best."""
    place, count = losses.names.index(found.classifier or found.best), len(losses.names)
    own = simultaneous(losses, options.level, options.method).values(losses.metric)
    statements, shortfall = [own], None
    others = np.flatnonzero([why is None and at != place for at, why in enumerate(losses.missing)])
    if found.classifier is not None and len(others):
        # Hsu (1984): only the limits against the true best must hold, and there are count - 1.
        pairs = losses.pairs(np.full_like(others, place), others)
        statements.append(difference_limits(losses, pairs, options.level.shared(count - 1)))
        shortfall = max(0.0, float(statements[-1].high.max()))
    bases = [each for each in (found.basis, *(one.basis for one in statements)) if each]
    doubt = next((one.notes for one in statements if not is_proof(one.basis)), ())
    return structs.replace(
        found,
        value=float(own.estimate[place]),
        low=optional(own.low)[place],
        high=optional(own.high)[place],
        worse_by_at_most=shortfall,
        basis=weakest(*bases),
        note=distinct(*found.note, *doubt)
        if found.basis is None or is_proof(found.basis)
        else found.note,
    )
