"""The one place that decides a basis: a theorem, the simulation study, or neither."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bounds.estimators.traits import TRAITS, FoldFits
from bounds.inference import reasons, study
from bounds.inference.level import Level
from bounds.inference.losses import Losses
from bounds.inference.methods.method import Method
from bounds.inference.reasons import Notes, Reason, Why, distinct
from bounds.inference.study import LEVELS, Range, Use
from bounds.inference.subgroups import too_small
from bounds.inference.trials import Design
from bounds.stats import groups
from bounds.stats.arrays import Floats, Ints, Mask
from bounds.stats.basis import Basis
from bounds.store.certificate import Certificate
from bounds.store.experiment import Evaluation
from bounds.store.thresholds import StoredCut

# Tests over data sets take them for a random sample of problems, which chosen ones never are.
OF_RANKS: Basis = "textbook"
# The study measured fits on nearly all rows, so a learning curve does not borrow its word.
OF_CURVES: Basis = "textbook"
# A plan is for a random test set, on which the exact methods are theorems unless it has groups.
OF_PLANS: Basis = "guaranteed"
OF_GROUP_PLANS: Basis = "calibrated"

_SEES_CHAINS = 0.71  # the share of the rows that a tested fit has
# A class of so few rows changes the fit whenever one is held out; it matters from this weight on.
_FEW = 5
_WEIGHTY = 0.02
# Above this level, out-of-fold thresholds failed the study for fits that end well or badly by luck.
_ANY_FAMILY = 0.95


@dataclass(frozen=True)
class Grounds:
    """A basis, and why it is no stronger."""

    basis: Basis
    notes: Notes = ()


def of_method(losses: Losses, method: Method[Any], use: Use, level: Level) -> Grounds:
    """How far this use of this method can be trusted on these losses."""
    lacking = fold_fits(losses, method)
    kinds = sorted({each is not None for each in lacking} or {False})
    found = [_of_method(losses, method, use, level, kind) for kind in kinds]
    weaker = next((each for each in found if each.basis == "textbook"), found[0])
    names = tuple(name for name, own in zip(losses.names, lacking, strict=True) if own)
    which = dict.fromkeys(filter(None, lacking))
    about = (reasons.OfFoldFits(each, names if len(kinds) > 1 else ()) for each in which)
    return Grounds(weaker.basis, (*weaker.notes, *about))


def fold_fits(losses: Losses, method: Method[Any]) -> tuple[FoldFits | None, ...]:
    """By classifier, the fits that this method speaks of in place of the shipped one, if any."""
    return losses.fold_fits if method.reads_probes else (None,) * len(losses.names)


def _of_method(
    losses: Losses, method: Method[Any], use: Use, level: Level, of_fold_fits: bool
) -> Grounds:
    design = losses.trials.design
    if design.timed and not design.traits.ordered:
        return _textbook(Why.TEST_IN_TIME if design.traits.on_test_file else Why.IGNORES_TIME)
    if design.folds_unknown:
        return _textbook(Why.FOLDS_UNKNOWN)
    if design.own_splits:
        return _textbook(Why.OWN_SPLITS)
    if method.basis == "guaranteed" and _theorem_applies(losses):
        return Grounds("guaranteed")
    if doubt := _of_level(losses, method, use):
        return _textbook(doubt)
    confidence = round(1 - level.delta, 9)
    record, covered = study.of_case(losses, use, method, of_fold_fits)
    if record and not record.holds(use, confidence):
        missed = reasons.MissedLevel(
            method.name, use == "test", record.missed, record.worst, record.cell
        )
        return _textbook(missed)
    if method.basis == "textbook":
        return _textbook(reasons.Approximate(method.name))
    if record is None or covered is None:
        return _textbook(reasons.Unmeasured(method.name))
    doubt, outside = beyond_any_method(losses), _outside(design, covered, confidence)
    if design.grouped and design.units < covered.units:  # so few say little of their sizes either
        doubt = None
    if doubt is Why.OUTSIZED_GROUP and losses.trials.group is not None:
        doubt = _outsized_how(losses.trials.group)
    if doubt := doubt or outside:
        return _textbook(doubt)
    assumed = Why.NO_FAR_LARGER_GROUP if design.grouped else None
    beyond = confidence > max(LEVELS) and use != "winner"  # the study shares a winner's level too
    return Grounds("calibrated", distinct(assumed, Why.LEVEL_NOT_MEASURED if beyond else None))


def of_gap(part: Losses, method: str | None, level: Level) -> Grounds:
    """Between two levels like this one, whose own intervals by this method may be trusted."""
    if level.confidence < min(LEVELS):
        return _textbook(reasons.OutsideStudy("level"))
    held = study.subgroup_keys(part, "gap", method) <= study.held_in_subgroups()
    return Grounds("calibrated") if held else _textbook(Why.NOT_IN_SUBGROUPS)


def of_risk_bound(evaluation: Evaluation, certificate: Certificate | None) -> Grounds:
    """Every risk bound is a theorem, which must cover the case."""
    labels = evaluation.labels
    return _theorem_unless(
        (labels.groups is not None, Why.ROWS_IN_GROUPS),
        (labels.time is not None, Why.ROWS_IN_TIME),
        (evaluation.dataset.sampling == "by_class", Why.SHARES_CHOSEN),
        (bool(evaluation.estimator.settings.get("stratify")), Why.STRATIFIED),
        (bool(evaluation.estimator.settings.get("own")), Why.OWN_SPLITS),
        (certificate is not None and certificate.learned_weights, Why.LEARNED_WEIGHTS),
    )


def of_threshold(evaluation: Evaluation, cut: StoredCut, level: Level) -> Grounds:
    """A theorem where independent rows were set aside; else what `benchmarks/thresholds` shows.

    The `level` is that of one fit: each look, and each rival, is another chance of a poor draw.
    """
    labels = evaluation.labels
    grouped = labels.groups is not None
    if labels.time is not None:
        return _textbook(Why.ROWS_IN_TIME)
    if any(each.settings.get("own") for each in evaluation.dataset.estimators):
        return _textbook(Why.CUT_IGNORES_OWN_SPLITS)
    if cut.aside and not grouped:
        return Grounds("guaranteed")
    y, unit = np.array(labels.y), np.array(labels.groups or range(len(labels.y)))
    for code, label in enumerate(labels.classes):
        sizes = np.bincount(unit[y == code]).astype(np.float64)
        if (units := int(np.count_nonzero(sizes))) <= _FEW:
            return _textbook(reasons.TinyClass(label, units, grouped))
        limited = "miss_rate" if code == evaluation.dataset.stakes.positive else "false_alarm_rate"
        if any(side.metric == limited for side in cut.sides) and groups.has_outsized(sizes):
            return _textbook(_outsized_how(unit))
    confidence = round(1 - level.delta, 9)
    if confidence < min(LEVELS):
        return _textbook(reasons.OutsideStudy("level"))
    if confidence > _ANY_FAMILY and not (cut.aside or cut.one_solution):
        return _textbook(Why.POOR_DRAW)
    notes = distinct(
        Why.GROUPS_ASIDE if cut.aside else None,
        Why.NO_FAR_LARGER_GROUP if grouped else None,
        Why.LEVEL_NOT_MEASURED if confidence > max(LEVELS) else None,
    )
    return Grounds("calibrated", notes)


def of_pooled_auc(design: Design) -> Grounds:
    """Hoeffding's theorem on pairs of rows."""
    return _theorem_unless(
        (not design.one_fit, Why.SCORES_POOLED),
        (design.grouped, Why.COUNTS_GROUPS),
        (design.timed, Why.ROWS_IN_TIME),
        (design.own_splits, Why.OWN_SPLITS),
    )


def of_log(in_doubt: bool) -> Basis:
    """Ville's inequality, unless the audited rows are no fair sample in the order of time."""
    return "textbook" if in_doubt else "guaranteed"


def of_calibration(losses: Losses) -> Basis:
    """Given the scores, a bin's count varies no more than a binomial one (Hoeffding, 1956)."""
    drawn = losses.aspect == "mean" and not losses.trials.design.timed
    return "guaranteed" if drawn and _theorem_applies(losses) else "textbook"


def at_best(method: Method[Any], use: Use) -> dict[str, Basis]:
    """By estimator, the basis that the method has for plain error when all goes well."""

    def best(estimator: str) -> Basis:
        if method.basis == "textbook" or (
            TRAITS[estimator].one_fit and method.basis == "guaranteed"
        ):
            return method.basis
        record = study.find(study.best_scheme(estimator), "error", use, method)
        return "calibrated" if record and not record.missed else "textbook"

    return {estimator: best(estimator) for estimator in method.estimators}


def enough_units(scheme: str = "holdout") -> int:
    """The rows or groups from which the study covers a scheme, whatever the metric."""
    studies = (study.measured(), study.measured(study.OTHER_METRICS_PATH))
    return max(each.ranges[scheme].units for each in studies if scheme in each.ranges)


def fewest_to_decide(losses: Losses) -> int:
    """The rows or groups that a fresh test set needs for more than a textbook basis."""
    exact = not (losses.trials.design.grouped or losses.influences or losses.aspect == "weighted")
    return 1 if exact else enough_units()


def fragile_classes(units: Ints, weights: Floats) -> Mask:
    """The classes (last axis) that have very few rows or groups and yet count in the metric."""
    weighty = weights > _WEIGHTY * weights.sum(axis=-1, keepdims=True)
    return np.asarray((units > 0) & (units <= _FEW) & weighty)


def _textbook(reason: Reason) -> Grounds:
    return Grounds("textbook", (reason,))


def _theorem_unless(*doubts: tuple[bool, Reason]) -> Grounds:
    return next((_textbook(why) for applies, why in doubts if applies), Grounds("guaranteed"))


def _theorem_applies(losses: Losses) -> bool:
    design = losses.trials.design
    if not design.one_fit or design.own_splits or design.grouped or losses.aspect == "weighted":
        return False
    one_class = losses.aspect == "class" and not (design.merged and losses.class_weights[0])
    return one_class or not (design.stratified or design.by_class)


def _of_level(losses: Losses, method: Method[Any], use: Use) -> Reason | None:
    """To one fit, a level's rows are a test set like any other. Refits learn from other levels."""
    design = losses.trials.design
    if not design.of_level:
        return None
    held = (
        design.one_fit or study.subgroup_keys(losses, use, method.name) <= study.held_in_subgroups()
    )
    return too_small(losses) or (None if held else Why.NOT_IN_SUBGROUPS)


def beyond_any_method(losses: Losses) -> Reason | None:
    """Why no method can be trusted on this very sample, if none can. The study asks too."""
    return _outsized(losses) or _tiny_class(losses) or _few_tested(losses) or _codes(losses)


def _codes(losses: Losses) -> Reason | None:
    """Rows that a fit links by their codes may chain up in the third that these fits lacked."""
    column, design = losses.trials.outline.codes, losses.trials.design
    shuffled = design.traits.resamples and not design.traits.ordered
    if column is None or not shuffled or design.training_share >= _SEES_CHAINS:
        return None
    return reasons.Codes(column)


def _few_tested(losses: Losses) -> Reason | None:
    """Of a mean over classes: its width shrinks with their number, and their biases do not."""
    counts = losses.trials.class_counts
    few = (counts > 0) & (counts <= _FEW)
    return Why.FEW_OF_A_CLASS if losses.influences and len(counts) > 2 and few.any() else None


def _tiny_class(losses: Losses) -> Reason | None:
    trials = losses.trials
    units = trials.class_units
    weights = losses.class_weights
    if losses.aspect != "error":  # weighed up, many tiny classes count as much as one
        weights = np.where(units <= _FEW, weights[units <= _FEW].sum(), weights) * (weights > 0)
    fragile = np.flatnonzero(fragile_classes(units, weights))
    if trials.design.one_fit or not len(fragile):
        return None
    code = fragile[units[fragile].argmin()]
    return reasons.TinyClass(trials.outline.classes[code], int(units[code]), trials.design.grouped)


def _outsized(losses: Losses) -> Reason | None:
    """By the rows that the metric counts, unless a whole group of them is allowed for."""
    sizes, group = losses.group_sizes, losses.trials.group
    if sizes is None or group is None or not groups.has_outsized(sizes):
        return None
    whole = np.bincount(group).astype(np.float64)
    capped = whole.max() <= groups.FAR_LARGER * sizes.max() and not groups.has_outsized(whole)
    return None if capped else Why.OUTSIZED_GROUP


def _outsized_how(group: Ints) -> Reason:
    """Groups of like size may still differ in the rows of the class that counts."""
    whole = np.bincount(group).astype(np.float64)
    return Why.OUTSIZED_GROUP if groups.has_outsized(whole) else Why.OUTSIZED_IN_CLASS


def _outside(design: Design, covered: Range, confidence: float) -> Reason | None:
    """How this case lies outside what the study measured, if it does."""
    outside = reasons.OutsideStudy
    # The slack allows for folds of unequal size.
    trains_on_less = design.training_share < covered.training_share - 0.03
    cases = (
        (confidence < min(LEVELS), outside("level")),
        (
            design.units < covered.units,
            outside("groups" if design.grouped else "rows", enough_units(study.scheme(design))),
        ),
        (design.splits < covered.splits, outside("splits", covered.splits)),
        (trains_on_less and not design.one_fit, outside("training_share", covered.training_share)),
        (design.stratified and not covered.stratified, outside("stratified")),
        (design.grouped and not covered.grouped, outside("grouped")),
    )
    return next((reason for applies, reason in cases if applies), None)
