"""Estimates and comparisons of made-up predictions, whose right answers are known."""

from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs
from scipy import stats
from sklearn.metrics import balanced_accuracy_score

from bounds.errors import BoundsError
from bounds.estimators.split import Sample
from bounds.estimators.table import ESTIMATORS
from bounds.inference import study
from bounds.inference.findings.comparisons import Judged
from bounds.inference.findings.estimates import estimates
from bounds.inference.level import Level
from bounds.inference.losses import Losses
from bounds.inference.methods.table import INTERVALS, TESTS
from bounds.inference.options import Options
from bounds.inference.reasons import Untested, Why
from bounds.inference.statements import intervals, limits
from bounds.metrics.balanced_error import BalancedError
from bounds.metrics.cost import CostPerRow
from bounds.metrics.error import Error
from bounds.metrics.metric import Costs
from bounds.metrics.miss_rate import MissRate
from bounds.render.reasons import worded
from bounds.store import records
from bounds.store.experiment import Evaluation

ID = "0" * 20
Y = np.arange(200) % 2
DEFAULT = Options()


def comparisons(evaluation, options):
    return Judged(evaluation, options, Losses.of(evaluation)).listed()


def evaluate(y, classifiers, kind="cv", groups=None, time=None, dataset=None, **settings):
    """Each classifier is its prediction for every row, or a function of a split's two parts."""
    estimator, classes = ESTIMATORS[kind](**settings), tuple("xyz"[: y.max() + 1])
    splits = estimator.splits(Sample(y, classes, groups, time, test_rows=len(y)), 0)
    related = {"groups": groups, "time": time}
    labels = records.Labels(
        classes=list(classes),
        y=y.tolist(),
        row_numbers=list(range(len(y))),
        **{key: codes.tolist() for key, codes in related.items() if codes is not None},
    )

    def predict(rule, split):
        train = split.training_rows(len(y))
        return (rule(train, split.test) if callable(rule) else rule[split.test]).tolist()

    return Evaluation(
        experiment="e",
        dataset=records.DatasetEntry(
            name="d", source="d", fingerprint="", labels=ID, estimators=[], **(dataset or {})
        ),
        estimator=records.EstimatorEntry(
            name=kind, kind=kind, settings=estimator.model_dump(), splits=ID, runs={}
        ),
        labels=labels,
        tested_labels=labels,
        splits=[
            records.StoredSplit(
                test=split.test.tolist(),
                train=None if split.train is None else split.train.tolist(),
                repeat=split.repeat,
                role=split.role,
            )
            for split in splits
        ],
        classifiers=tuple(records.ClassifierEntry(name=name, family="f") for name in classifiers),
        runs=tuple(
            records.Run(id=ID, predictions=[predict(rule, split) for split in splits])
            for rule in classifiers.values()
        ),
    )


def wrong_on(rows, y=Y):
    return np.where(np.isin(np.arange(len(y)), rows), 1 - y, y)


def suited(method):
    """An estimator, with its settings, that this method can be used with."""
    kind = "cv" if "cv" in method.estimators else method.estimators[0]
    groups = np.arange(len(Y)) if method.needs_groups else None
    return {"kind": kind, "groups": groups, **({"halvings": 3} if method.needs_halves else {})}


def of_error(table):
    return [name for name, method in table.items() if "error" in method.aspects]


@pytest.mark.parametrize("test", of_error(TESTS))
@pytest.mark.parametrize("errors", [0, 30])
def test_identical_predictions_give_p_1_and_no_winner(test, errors):
    same = wrong_on(range(errors))
    evaluation = evaluate(Y, {"a": same, "b": same}, **suited(TESTS[test]))
    (pair,) = comparisons(evaluation, Options(test=test))
    assert (pair.method, pair.difference, pair.verdict) == (test, 0, "cannot_tell")
    assert pair.p == pair.p_adjusted == 1


@pytest.mark.parametrize("test", of_error(TESTS))
def test_the_clearly_better_classifier_is_named_in_either_order(test):
    good, bad = wrong_on(range(5)), wrong_on(range(3, 90))
    evaluation = evaluate(Y, {"good": good, "bad": bad, "again": good}, **suited(TESTS[test]))
    first, _, last = comparisons(evaluation, Options(test=test))
    assert (first.a, first.verdict, last.b, last.verdict) == (
        "good",
        "a_better",
        "again",
        "b_better",
    )
    assert first.low < first.difference == pytest.approx(-0.41) and first.high < 0 < last.low


@pytest.mark.parametrize("method", of_error(INTERVALS))
def test_every_interval_holds_its_estimate(method):
    evaluation = evaluate(Y, {"a": wrong_on(range(30))}, **suited(INTERVALS[method]))
    (found,) = estimates(evaluation, Options(method=method))
    assert (found.method, found.n, found.errors, found.error) == (method, 200, 30, 0.15)
    assert 0 < found.low < 0.15 < found.high < 0.35


def test_zero_errors_still_leave_a_wide_interval():
    evaluation = evaluate(Y[:30], {"a": Y[:30]}, "test")
    (found,) = estimates(evaluation, DEFAULT)
    assert (found.low, round(found.high, 3), found.basis) == (0, 0.116, "guaranteed")
    assert limits(Losses.of(evaluation), Level()).high.round(3) == 0.095
    assert estimates(evaluate(Y[:30], {"a": Y[:30]}), DEFAULT)[0].high > 0.116


def test_deflated_is_the_binomial_on_fewer_rows():
    evaluation = evaluate(Y[:150], {"a": wrong_on(range(30)), "b": wrong_on(range(20, 32))})
    options = Options(method="deflated", test="deflated")
    found, (pair,) = estimates(evaluation, options)[0], comparisons(evaluation, options)
    assert (found.low, found.high) == pytest.approx(stats.binomtest(20, 100).proportion_ci())
    assert pair.p == pytest.approx(2 * stats.norm.sf((20 - 2) / np.sqrt(2 * 22)))


def test_more_repeats_settle_and_do_not_shrink():
    rng = np.random.default_rng(0)

    def erring(rate):
        return lambda train, test: Y[test] ^ (rng.random(len(test)) < rate)

    few, many = (evaluate(Y, {"a": erring(0.2), "b": erring(0.25)}, repeats=r) for r in (5, 100))
    widths = [each.high - each.low for e in (few, many) for each in estimates(e, DEFAULT)[:1]]
    assert widths[1] == pytest.approx(widths[0], rel=0.1)
    assert comparisons(many, DEFAULT)[0].p > 0.3


@pytest.mark.parametrize("test", [None, "mcnemar", "pooled_z", "corrected_t"])
def test_the_majority_artefact_of_leave_one_out_makes_no_winner(test):
    y = Y[:40]

    def majority(train, tested):
        return np.full(len(tested), np.bincount(y[train]).argmax())

    evaluation = evaluate(y, {"coin": wrong_on(range(18), y), "majority": majority}, "loo")
    baseline = estimates(evaluation, DEFAULT)[1]
    assert baseline.error == 1 and baseline.low < 0.5 and Why.BEYOND_CHANCE in baseline.note
    assert comparisons(evaluation, Options(test=test))[0].verdict == "cannot_tell"


def test_a_tie_is_not_transitive():
    steps = {
        name: wrong_on(range(errors)) for name, errors in zip("abc", (10, 16, 22), strict=True)
    }
    verdicts = {p.a + p.b: p.verdict for p in comparisons(evaluate(Y, steps, repeats=5), DEFAULT)}
    assert verdicts == {"ab": "cannot_tell", "bc": "cannot_tell", "ac": "a_better"}


def test_the_best_of_fifty_coins_is_not_better_than_chance():
    rng = np.random.default_rng(2)
    evaluation = evaluate(Y, {str(k): rng.integers(2, size=200) for k in range(50)}, "test")
    (best,) = [each for each in estimates(evaluation, DEFAULT) if each.winner]
    assert best.high < 0.5 < best.selected_high
    exact = stats.binomtest(best.errors, 200).proportion_ci(1 - 0.05 / 50)
    assert (best.selected_low, best.selected_high) == pytest.approx(exact)
    assert {pair.verdict for pair in comparisons(evaluation, DEFAULT)} == {"cannot_tell"}


@pytest.mark.parametrize("kind", ["cv", "loo", "bootstrap"])
def test_the_default_interval_for_a_difference_agrees_with_its_test(kind):
    rng = np.random.default_rng(1)
    classifiers = {str(rate): Y ^ (rng.random(200) < rate) for rate in np.linspace(0, 0.7, 25)}
    pairs = comparisons(evaluate(Y, classifiers, kind), DEFAULT)
    assert all((pair.p < 0.05) == (pair.low > 0 or pair.high < 0) for pair in pairs)
    unsettled = [p for p in pairs if p.p < 0.05 and p.verdict == "cannot_tell"]
    assert unsettled and all(pair.explanation for pair in unsettled)


def test_equivalence_needs_a_margin_and_enough_rows():
    def verdict(rows, margin):
        y = np.arange(rows) % 2
        evaluation = evaluate(y, {"a": wrong_on([0, 1], y), "b": wrong_on([1, 2], y)})
        return comparisons(evaluation, Options(margin=margin))[0].verdict

    assert verdict(1000, 0.02) == "equivalent"
    assert verdict(1000, None) == verdict(100, 0.02) == "cannot_tell"


def test_copies_of_a_row_in_one_group_add_no_certainty():
    y, a, b = Y[:30], wrong_on(range(6), Y[:30]), wrong_on(range(4, 14), Y[:30])
    single = evaluate(y, {"a": a, "b": b})
    copied = evaluate(y.repeat(4), {"a": a.repeat(4), "b": b.repeat(4)}, groups=np.arange(120) // 4)
    assert estimates(copied, DEFAULT)[0].high == pytest.approx(estimates(single, DEFAULT)[0].high)
    assert comparisons(copied, DEFAULT)[0].p == pytest.approx(comparisons(single, DEFAULT)[0].p)


def test_comparisons_go_by_the_metric_from_pooled_predictions():
    y = (np.arange(200) < 40).astype(int)
    lazy, keen = np.zeros(200, dtype=int), wrong_on(range(40, 84), y)

    def compared(metric):
        evaluation = evaluate(
            y, {"lazy": lazy, "keen": keen}, "loo", dataset={"stakes": metric.stakes}
        )
        return comparisons(evaluation, DEFAULT)[0]

    balanced = compared(BalancedError())
    gap = balanced_accuracy_score(y, keen) - balanced_accuracy_score(y, lazy)
    assert (balanced.difference, balanced.verdict) == (pytest.approx(gap), "b_better")
    assert compared(Error()).verdict == "cannot_tell"
    assert compared(MissRate(positive=1)).difference == pytest.approx(1)
    cost = compared(CostPerRow(1, Costs(miss=10, false_alarm=1)))
    assert cost.low < cost.difference == pytest.approx((400 - 44) / 200)


def test_sampling_by_class_withdraws_overall_statements_but_not_those_of_a_class():
    classifiers = {"a": Y, "b": wrong_on(range(80))}
    evaluation = evaluate(Y, classifiers, "holdout", dataset={"sampling": "by_class"})
    found, (pair,) = estimates(evaluation, DEFAULT)[0], comparisons(evaluation, DEFAULT)
    assert (found.low, found.basis, pair.p, pair.verdict) == (None, None, None, "cannot_tell")
    assert intervals(Losses.of(evaluation).of_class(1), Level()).basis == "guaranteed"


def test_a_class_that_was_never_tested_gets_no_interval():
    y = (np.arange(50) == 0).astype(int)
    losses = Losses.of(evaluate(y, {"a": y}, "forward", time=np.arange(50)))
    for unknown in (losses.of_class(1), losses.by(BalancedError())):
        found = intervals(unknown, Level())
        assert np.isnan(found.high).all() and found.notes == (Untested("y"),)


def test_a_test_file_that_lacks_a_class_has_no_balanced_error():
    y = np.arange(60) % 3
    whole = evaluate(y, {"a": y, "b": y[::-1]}, "test", dataset={"stakes": BalancedError().stakes})
    lacking = replace(whole, tested_labels=structs.replace(whole.labels, y=(y % 2).tolist()))
    (pair,) = comparisons(lacking, DEFAULT)
    assert (pair.difference, pair.p) == (None, None) and pair.note == (Untested("z"),)


def test_runs_on_other_splits_can_be_joined():
    own = Losses.of(evaluate(Y, {"a": wrong_on(range(20))}, repeats=2))
    other = Losses.of(evaluate(Y, {"b": wrong_on(range(10, 50))}, "loo"))
    joined = own.joined(other)
    assert joined.evidence.estimate == pytest.approx([0.1, 0.2])
    assert joined.pairs(np.array([0]), np.array([1])).disagreement == pytest.approx(40 / 200)
    with pytest.raises(BoundsError, match="same rows"):
        own.joined(Losses.of(evaluate(Y, {"c": Y}, "holdout")))


def test_the_bootstrap_of_a_memoriser_that_is_always_wrong_stays_a_rate():
    def memoriser(train, test):
        return np.where(np.isin(test, train), Y[test], 1 - Y[test])

    (found,) = estimates(evaluate(Y, {"a": memoriser}, "bootstrap"), DEFAULT)
    assert (found.error_632, found.error) == pytest.approx((0.632, 0.632 + 0.368 / 2))
    assert 0 <= found.low < 0.5 < found.error < found.high <= 1


def test_the_apparent_error_gets_no_interval_and_no_comparison():
    evaluation = evaluate(Y, {"a": Y, "b": 1 - Y}, "resubstitution")
    found = estimates(evaluation, DEFAULT)[0]
    assert found.high is None and Why.APPARENT in found.note and not found.winner
    assert not comparisons(evaluation, DEFAULT)


def test_a_method_that_does_not_suit_is_replaced_with_a_note():
    (found,) = estimates(evaluate(Y, {"a": Y}), Options(method="halving"))
    assert found.method == "measured" and "halvings: 10" in worded(found.note)


def test_a_misspelt_method_gets_the_nearest_name():
    with pytest.raises(BoundsError, match="Did you mean 'wilson'"):
        Options(method="wilsen")
    with pytest.raises(BoundsError, match="--test mcnemar"):
        Options(method="mcnemar")


def test_a_miss_under_any_estimator_counts_for_a_method_that_does_not_adapt(monkeypatch):
    results = {
        study.key(scheme, "error", "limit", "deflated"): study.Performance(missed, 0.2, "a cell")
        for scheme, missed in (("repeated_cv", (0.9,)), ("loo", (0.95,)))
    }
    monkeypatch.setattr(study, "measured", lambda: study.Measured({}, results))
    found = study.find("repeated_cv", "error", "limit", INTERVALS["deflated"])
    assert not found.holds("limit", 0.95) and found.holds("limit", 0.99)
