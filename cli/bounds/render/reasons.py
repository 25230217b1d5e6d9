"""The words for the reasons of a statement, and for the fit that it is about."""

from collections.abc import Sequence
from functools import lru_cache, singledispatch
from typing import Any

from msgspec import structs

from bounds.estimators.traits import About
from bounds.inference import reasons
from bounds.inference.reasons import Notes, Reason, Why
from bounds.metrics.statistic import Statistic
from bounds.metrics.table import METRICS
from bounds.render.wording import counted, gap, listed, percent

_FOLD_FITS = "the classifiers fitted on the splits, on average"
_MERITS = {"size": "smallest", "operations": "cheapest in operations", "latency": "fastest"}
ABOUT: dict[About, str] = {
    "all_rows": "the classifier fitted on all rows",
    "training_part": "the classifier fitted on the training part",
    "rest": "the shipped classifier, fitted on all rows but those set aside",
    "scorer": "the classifier that gave these scores",
    "scorers": "the classifiers that gave these scores",
    "fold_fits": _FOLD_FITS,
    "unprobed_fits": _FOLD_FITS,
    "imported_fits": _FOLD_FITS,
    "baseline_fits": "the classifier fitted on all rows, beside the baseline's fits on the splits, "
    "on average",
}
# How to get a statement about the classifier fitted on all rows.
_STRONGER: dict[About, str] = {
    "fold_fits": "run again",
    "unprobed_fits": "use a holdout or a test set, since the probe rows show nothing of it",
    "imported_fits": "score its predictions for a test set, or fit it with `bounds run`",
    "baseline_fits": "store a new baseline",
}
FLATTERY = {"leak": "a column may give the label away", "repeats": "some rows repeat others"}

_SENTENCES = {
    Why.APPARENT: "Optimistic: measured on the rows that the classifier was fitted on.",
    Why.SAMPLED_BY_CLASS: "The rows were sampled by class, so an overall rate reflects the chosen "
    "class shares and gets no interval or test; go by the per-class or balanced error.",
    Why.NEEDS_PREVALENCE: "The rows were sampled by class, so a metric that depends on the class "
    "shares has no value. For two classes, give `prevalence`.",
    Why.LEVEL_UNTESTED: "No row of this level was tested.",
    Why.LEVEL_PREVALENCE: "The metric depends on the prevalence, and that of one level need not "
    "be the data set's: go by the miss rate, the false alarm rate or the AUC.",
    Why.TOO_FEW_LEVELS: "Fewer than two levels can be judged, so none are compared.",
    Why.FEW_OF_A_CLASS: "Not calibrated: a class has five tested rows or fewer, which biases a "
    "metric such as F1 over many classes.",
    Why.TEST_IN_TIME: "The test rows are ordered in time, and may resemble their neighbours; "
    "the method takes them to be independent.",
    Why.IGNORES_TIME: "The rows are ordered in time, and this estimator treats them as "
    "interchangeable; `forward` does not.",
    Why.ROWS_IN_GROUPS: "Rows of one group are not independent.",
    Why.ROWS_IN_TIME: "Rows ordered in time are not independent draws.",
    Why.SHARES_CHOSEN: "The rows were sampled by class, so their class shares are not the true "
    "ones.",
    Why.FOLDS_UNKNOWN: "Not calibrated: the folds of this cross-validation are unknown.",
    Why.OWN_SPLITS: "The splits are your own, and nothing shows that they were drawn at random. "
    "Let `cv` draw them, with `group` for rows that belong together.",
    Why.CUT_IGNORES_OWN_SPLITS: "Your own splits may mean that some rows belong together, and the "
    "threshold was set without them. Let `cv` draw the splits, with `group` for such rows.",
    Why.STRATIFIED: "A stratified test set is no independent sample: remove `stratify`.",
    Why.LEARNED_WEIGHTS: "Balanced class weights are learned from the counted rows: give fixed "
    "weights.",
    Why.SCORES_POOLED: "The scores of all folds are pooled. They come from fits that share "
    "training rows, which no theorem covers; scores on unlike scales also lower a pooled AUC.",
    Why.COUNTS_GROUPS: "The interval counts groups, not rows, which no theorem covers.",
    Why.POOR_DRAW: "Not calibrated above 95%, as when looks or classifiers share the level: a "
    "network or boosted trees can end in a poor fit too rarely for the folds to show, and so may "
    "this family. Use `guarantee: true`.",
    Why.GROUPS_ASIDE: "No theorem covers the rows of groups, so `guarantee` gives none here.",
    Why.SIZE_UNKNOWN: "A classifier whose size cannot be told counts as the largest.",
    Why.OPERATIONS_UNKNOWN: "Only a classifier that can be exported as C has a count of "
    "operations; any other counts as having the most.",
    Why.NO_FAR_LARGER_GROUP: "This assumes that no group is far larger than the largest seen, in "
    "any one class.",
    Why.OUTSIZED_GROUP: "Not calibrated: a few groups are far larger than the rest, so still "
    "larger ones may have gone unseen, and would decide the error. Keep a like number of rows "
    "from each group, or collect more groups.",
    Why.OUTSIZED_IN_CLASS: "Not calibrated: a few groups have far more rows of one class than the "
    "rest, so groups with still more may have gone unseen. Collect more groups.",
    Why.TYPICAL_GROUP: "The verdict is about the typical group: rare groups unlike those seen "
    "could still tip the mean.",
    Why.LEVEL_NOT_MEASURED: "Levels above 99% were not measured; the basis is that of 99%.",
    Why.NOT_IN_SUBGROUPS: "Not calibrated: within subgroups, the study does not show this to hold "
    "its level. It shows most for a test set and for repeated cv.",
    Why.UPPER_END_ALONE: "The upper end alone, as `bounds check` uses it, is calibrated.",
    Why.CROWDED: "The columns are about as many as the rows, or groups, so the fit on all of them "
    "may be far better than any that was tested. Fewer columns would narrow that end.",
    Why.UNSTEADY: "The fits differ so much from each other that this sets the width. A steadier "
    "learner (an ensemble, more regularisation) will help where more rows may not.",
    Why.UNSTEADY_SEEN_ONCE: "`cv: {repeats: 5}` would measure it more tightly.",
    Why.FOLD_FITS_ARE_NO_PROOF: "What holds for those fits decides no check.",
    Why.NO_CERTIFICATE: "The family has no guarantee of its own: wrap it in `pick_to_learn`.",
    Why.ALTERED_CERTIFICATE: "The certificate does not fit the stored predictions: run "
    "`bounds verify`.",
    Why.BEYOND_CHANCE: "An error this far beyond chance is an artefact of the splitting: holding "
    "rows out tips the training part against their own class. Fitted on all rows, expect about "
    "chance.",
    Why.GAP_BEYOND_CHANCE: "The gap is an artefact of the splitting: one error is far beyond "
    "chance.",
    Why.SMALLER_THAN_MARGIN: "Any real difference is smaller than the margin.",
    Why.INTERVAL_OF_ONE_PAIR: "The interval is for this pair alone; the verdict allows for all "
    "pairs compared.",
    Why.INTERVAL_BOLDER: "The interval and the test differ in method; the test decides.",
    Why.TEST_BOLDER: "The interval is more cautious than the test, so it still holds 0; the test "
    "decides.",
    Why.NO_VARIANCE: "The splits show no variance, so this test is undefined.",
    Why.FRIEDMAN_OVERRULES: "Friedman's test finds no difference among all classifiers, so no "
    "pair is called.",
    Why.NO_RUNS: "No run has finished.",
    Why.APPARENT_ONLY: "Only the apparent error is at hand. Add an estimator such as cv.",
    Why.NONE_BEATS_GUESSING: "No classifier is shown to beat always guessing one class, such as "
    "the majority.",
    Why.ALL_OVER_LIMITS: "Every classifier that is shown to beat guessing is over the limits.",
    Why.ALL_FAIL_CHECKS: "Every classifier that could be recommended is proven to fail a check.",
    Why.NOT_WHOLE: "No check can pass while runs are missing or out of date: run the config again.",
    Why.ONLY_ONE_JUDGED: "It is the only one judged, and without classes there is no guessing to "
    "beat.",
    Why.BEATS_GUESSING: "It is shown to beat guessing.",
    Why.BY_BALANCED_ERROR: "The rows were sampled by class, so this goes by balanced error.",
    Why.NOT_FINISHED: "Not finished on every data set.",
    Why.MIXED_METRICS: "The data sets have different metrics, and each is ranked by its own.",
    Why.SAME_SOURCE: "Some data sets have the same source and labels. If they are the same rows, "
    "they are not independent, and these tests are too sure.",
    Why.TEXTBOOK_IS_NO_PROOF: "A textbook bound is no proof; --allow-textbook lets it decide.",
    Why.NO_LOWER_LIMIT: "A training-set bound can prove a limit, never disprove it: add cv or a "
    "test set.",
    Why.NO_MARGIN: "With no margin, only a better classifier can pass: add one, as in "
    "--margin 0.02.",
}
# The kind of case that a method's worst cells are, where that is known.
_WEAK_SPOTS = {"delong": "tiny samples with an AUC near 1"}
_OBSTACLES = {
    "not_certified": "A plain svm has no guarantee: add `certify: true`.",
    "infinite_vc": "An RBF kernel has infinite VC dimension.",
    "many_classes": "The theorem is for two classes.",
    "class_not_set_aside": "The theorem needs the classes named in advance, and the rows that "
    "were set aside lack one.",
    "threshold": "No training-set bound covers a `threshold`: remove it, or use a holdout.",
}


@lru_cache(maxsize=4096)  # the same notes recur in every pair
def worded(notes: Notes | Reason | None) -> str:
    """The sentences for these reasons; empty if there are none."""
    if notes is None:
        return ""
    return " ".join(map(_word, notes)) if isinstance(notes, tuple) else _word(notes)


def worded_rows(rows: Sequence[Any]) -> list[Any]:
    """Findings of one kind as JSON, CSV and Python give them: with words for their reasons."""
    fields = getattr(rows[0], "__struct_fields__", ()) if rows else ()
    reasoned = [name for name in ("note", "reason", "explanation") if name in fields]

    def words(row: Any) -> dict[str, str | None]:
        found = {name: worded(getattr(row, name)) or None for name in reasoned}
        return found | {"about": _about(row.about)} if "about" in fields else found

    return [structs.replace(row, **words(row)) for row in rows] if fields else list(rows)


def _about(about: About | None) -> str | None:
    if about in _STRONGER:
        return f"{ABOUT[about]}; to judge the fit on all rows, {_STRONGER[about]}"
    return about and ABOUT[about]


@singledispatch
def _word(reason: Reason) -> str:
    assert isinstance(reason, Why), f"{reason} has no words."
    return _SENTENCES[reason]


@_word.register
def _set_for(it: reasons.SetFor) -> str:
    return (
        f"The threshold was set for {100 * it.confidence:g}% confidence. To keep the limit at a "
        "higher level, raise `confidence` in the config and run it again."
    )


@_word.register
def _contradicted(it: reasons.Contradicted) -> str:
    return (
        f"The training rows that set the threshold put the {METRICS[it.metric].title} at no more "
        f"than {percent(it.upper)}, but the test file shows {percent(it.observed)}, so that bound "
        "is not to be relied on. The two files may differ, or this may be chance."
    )


@_word.register
def _can_require(it: reasons.CanRequire) -> str:
    return (
        f"To set a classifier's threshold for this limit, give it `threshold: {{max_{it.metric}: "
        f"{it.limit:.10g}}}` and run it again."
    )


@_word.register
def _untested(it: reasons.Untested) -> str:
    return f"No row of class '{it.label}' was tested, so its error is unknown."


@_word.register
def _undefined(it: reasons.Undefined) -> str:
    metric = METRICS[it.metric]
    assert issubclass(metric, Statistic)
    return f"The {metric.title} is undefined where {metric.undefined_if}."


@_word.register
def _lacks_scores(it: reasons.LacksScores) -> str:
    metric = METRICS[it.metric]
    needed = "probabilities" if metric.uses_probabilities else "scores"
    has = "scores that only rank the rows" if it.ranks else "only classes"
    return f"The {metric.title} needs {needed}, and the stored predictions are {has}."


@_word.register
def _substituted(it: reasons.Substituted) -> str:
    if not it.estimators:
        return (
            f"{it.asked} does not serve every metric or subgroup; those keep their default method."
        )
    more = " with `halvings: 10`" if it.needs_halves else ", with several splits"
    more = ", with `group`" if it.needs_groups else more
    needs = " or ".join(it.estimators) + more
    return f"{it.asked} needs the estimator {needs}; {it.used} is shown instead."


@_word.register
def _ignores_groups(it: reasons.IgnoresGroups) -> str:
    return f"{it.asked} is for independent rows, and these are in groups; {it.used} is shown."


@_word.register
def _missed_level(it: reasons.MissedLevel) -> str:
    worst = f"it covered as little as {1 - it.worst:.0%} at a nominal 95%"
    if it.is_test:
        worst = f"it gave up to {it.worst:.0%} false alarms at a nominal 5%"
    spot = _WEAK_SPOTS.get(it.method)
    worst += f", on {spot} ({it.cell})" if spot else f" (worst case: {it.cell})"
    if 0.95 in it.levels:
        return f"{it.method} missed its level in the calibration study: {worst}."
    levels = " and ".join(f"{level:.0%}" for level in it.levels)
    return f"{it.method} missed the {levels} level in the calibration study; {worst}."


@_word.register
def _approximate(it: reasons.Approximate) -> str:
    return f"{it.method} is an approximation, known to miss its level."


@_word.register
def _unmeasured(it: reasons.Unmeasured) -> str:
    return f"Not calibrated: the study has not tried the method '{it.method}' on such a case."


@_word.register
def _of_fold_fits(it: reasons.OfFoldFits) -> str:
    whose = "the baseline" if it.which == "baseline_fits" else listed(it.names)
    return (
        f"{f'For {whose}, this' if whose else 'This'} is about the fits on the splits; the one on "
        f"all rows may differ. To judge it, {_STRONGER[it.which]}."
    )


@_word.register
def _codes(it: reasons.Codes) -> str:
    return (
        f"Not calibrated: a classifier of your own may take '{it.column}' for a code, and these "
        "fits lacked too many rows to show what it makes of all. Use `cv: {repeats: 5}`."
    )


@_word.register
def _tiny_class(it: reasons.TinyClass) -> str:
    units = counted(it.units, "group" if it.grouped else "row")
    return (
        f"Not calibrated: class '{it.label}' has only {units}, so holding one out can change the "
        "classifier more than any method allows for."
    )


@_word.register
def _small_level(it: reasons.SmallLevel) -> str:
    units = counted(it.units, "tested group" if it.grouped else "tested row")
    of_class = "" if it.label is None else f" of class '{it.label}'"
    return f"The level is too small to judge: it has {units}{of_class}, and needs {it.least}."


@_word.register
def _outside_study(it: reasons.OutsideStudy) -> str:
    if it.what in ("rows", "groups"):
        return (
            f"Not calibrated: the study did not measure this estimator with so few {it.what}. "
            f"Have at least {it.least:.0f}."
        )
    what = {
        "level": "a level below 90%",
        "training_share": f"fits on less than {it.least:.0%} of the rows",
        "stratified": "stratified splits",
        "grouped": "groups",
    }.get(it.what, f"fewer than {it.least:.0f} {it.what}")
    return f"Not calibrated: the study did not measure this estimator with {what}."


@_word.register
def _no_theorem(it: reasons.NoTheorem) -> str:
    return _OBSTACLES[it.obstacle]


@_word.register
def _two_one_sided_tests(it: reasons.TwoOneSidedTests) -> str:
    level = f"{it.confidence * 100:.4g}%"
    return f"Equivalence is two one-sided tests: the {level} interval is inside the margin."


@_word.register
def _chosen_within(it: reasons.ChosenWithin) -> str:
    one = it.left == 1
    terms = {
        f"{'is' if one else 'are'} shown to beat guessing": not it.graded,
        f"{'is' if one else 'are'} within the limits": it.limited,
        f"pass{'es' * one} the checks": it.checks == "passed",
        f"{'has' if one else 'have'} a threshold that meets a check": it.checks == "set_for",
        f"{'is' if one else 'are'} not proven to fail a check": it.checks == "not_failed",
    }
    that = listed([text for text, applies in terms.items() if applies])
    among = f"{'selected ' * it.filtered}classifier{'s' * (not one)}{f' that {that}' * bool(that)}"
    if one:
        return f"It is the only {among}."
    if it.prefer is None:
        return f"It leads the {it.left} {among}."
    tolerance = gap(it.tolerance, it.metric)
    if it.close == 1:
        return f"It leads the {it.left} {among}, and no other is within {tolerance}."
    merit = _MERITS[it.prefer]
    lead = "the best estimate" if it.leader is None else f"{it.leader}, which leads them"
    return f"Of the {it.left} {among}, it is the {merit} within {tolerance} of {lead}."


@_word.register
def _chosen(it: reasons.Chosen) -> str:
    among = f"{'selected ' * it.filtered}classifiers{' within the limits' * it.limited}"
    if it.graded:
        tied = f"{it.pool} {among} that cannot be told apart"
        return f"It has the best estimate of {tied if it.pool > 1 else f'the {among}'}."
    if it.useful == 1:
        return f"It is the only one of the {among} that is shown to beat guessing."
    if it.pool == 1:
        return f"It is the best of the {among} that are shown to beat guessing."
    merit = "has the best estimate" if it.prefer is None else f"is the {_MERITS[it.prefer]}"
    return f"It {merit} of {it.pool} {among} that beat guessing and cannot be told apart."


@_word.register
def _no_run_of(it: reasons.NoRunOf) -> str:
    return f"No run of {it.estimator} has finished there."


@_word.register
def _same_data_as(it: reasons.SameDataAs) -> str:
    return f"The data are those of {it.dataset}."


@_word.register
def _not_ranked(it: reasons.NotRanked) -> str:
    return f"Not ranked: {', '.join(it.names)}. {_word(it.why)}"


@_word.register
def _not_judged(it: reasons.NotJudged) -> str:
    return f"Left out: {listed(it.names)}. {_word(it.why)}"


@_word.register
def _run_failed(it: reasons.RunFailed) -> str:
    failed = f"The run of {it.classifier} under {it.estimator} failed: {it.message}"
    return f"In the baseline: {failed}" if it.in_baseline else failed


@_word.register
def _in_baseline(it: reasons.InBaseline) -> str:
    return f"In the baseline: {_word(it.why)}"


@_word.register
def _unpaired(it: reasons.Unpaired) -> str:
    say_so = "or give --same-rows if they are the same rows in the same order"
    why = {
        "no_ids": f"no ids show which rows are the same. Score both with --id, {say_so}",
        "other_ids": f"only {it.ids:,} of {it.among:,} ids are in both. To pair them, score the "
        "same cases in both",
        "other_truth": f"{it.ids:,} of the {it.among:,} ids in both have another true label in the "
        f"baseline, such as '{it.example}'. To pair them, make the ids and labels agree",
        "other_file": f"the baseline was tested on another file. Test both on one, {say_so}",
        "other_rows": "the baseline has other rows, or has them in another order. To pair them, "
        "test both on one file, or score both with --id",
        "other_design": "the baseline has another estimator, other groups, or held out other "
        "rows. To pair them, give both the same",
    }
    return f"Unpaired: {why[it.why]}."


@_word.register
def _if_chosen_before(it: reasons.IfChosenBefore) -> str:
    return (
        f"This holds if {it.classifier} was chosen before these results were seen. As the best of "
        f"{it.candidates} it needs --looks {it.candidates}, and would be undecided."
    )


@_word.register
def _one_class_counts(it: reasons.OneClassCounts) -> str:
    return f"Only its {it.rows:,} '{it.label}' rows count."


@_word.register
def _flattered(it: reasons.Flattered) -> str:
    return f"Mind the warning that {FLATTERY[it.by]}: the error may look too low."
