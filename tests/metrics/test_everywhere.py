"""A metric such as the AUC serves wherever error does, in its own units and direction."""

from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as reference
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import bounds
from bounds.errors import BoundsError

RNG = np.random.default_rng(3)
Y = np.arange(80) % 2
X = RNG.normal(size=(80, 3)) + np.outer(Y, [2.0, 0.8, 0])
TWO = {"good": {"family": "logistic"}, "poor": {"family": "logistic", "features": [3]}}


@pytest.fixture(scope="module")
def resampled():
    return bounds.evaluate(TWO | {"guess": "majority"}, X, Y, positive=1, jobs=1)


def rows_of(report, metric):
    return {each.classifier: each for each in report.metrics if each.metric == metric}


def scored(shell, y, **columns):
    lines = [["truth", *columns], *zip(y, *columns.values(), strict=True)]
    Path("p.csv").write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    shell("score", "p.csv", "--truth", "truth", "--positive", "1")


def test_a_report_judges_stored_runs_again_and_knows_that_higher_is_better(resampled):
    report = bounds.report(resampled, metric="auc")
    area, (advice,) = rows_of(report, "auc"), report.recommendations
    pair = next(each for each in report.comparisons if (each.a, each.b) == ("good", "poor"))
    assert (advice.classifier, advice.metric, advice.value) == ("good", "auc", area["good"].value)
    assert advice.low < area["good"].low < advice.value < area["good"].high
    assert pair.difference == pytest.approx(area["good"].value - area["poor"].value)
    assert (pair.verdict, pair.low > 0) == ("a_better", True)
    text = report.render()
    assert text.index("AUC by cv") < text.index("Differences in AUC") < text.index("Other metrics")
    assert max(map(len, text.splitlines())) <= 80
    assert (
        bounds.fit(report).predict(X[:20]).tolist()
        == bounds.fit(resampled).predict(X[:20]).tolist()
    )


def test_peoples_own_words_give_their_own_numbers_where_they_were_asked_for(resampled):
    report = bounds.report(resampled, metric="sensitivity")
    for word, name in (("sensitivity", "miss_rate"), ("specificity", "false_alarm_rate")):
        own, theirs = rows_of(report, word)["good"], rows_of(resampled, name)["good"]
        assert (own.value, own.low) == pytest.approx((1 - theirs.value, 1 - theirs.high))
        assert word in report.render()
        assert not rows_of(resampled, word)


def test_a_metric_that_the_data_cannot_give_is_refused_with_what_it_needs(resampled):
    with pytest.raises(BoundsError, match="--metric cost needs `costs`"):
        bounds.report(resampled, metric="cost")
    with pytest.raises(BoundsError, match="auc"):
        bounds.report(resampled, metric="AUC")


def test_delongs_interval_and_test_are_those_of_the_paper(shell):
    a, b = (np.round(1 / (1 + np.exp(-X[:, column])), 1) for column in (0, 1))
    scored(shell, Y, a=a, b=b)
    report = shell.report("--metric", "auc", "--method", "delong", "--test", "delong")
    wins = np.array([(1 + np.sign(s[Y == 1, None] - s[Y == 0])) / 2 for s in (a, b)])
    covariance = np.cov(wins.mean(axis=2)) / 40 + np.cov(wins.mean(axis=1)) / 40
    areas, reach = wins.mean(axis=(1, 2)), stats.norm.isf(0.025) * np.sqrt(covariance[1, 1])
    found = [each for each in report["metrics"] if each["metric"] == "auc"][1]
    assert (found["low"], found["high"]) == pytest.approx((areas[1] - reach, areas[1] + reach))
    z = (areas[0] - areas[1]) / np.sqrt([1, -1] @ covariance @ [1, -1])
    (pair,) = report["comparisons"]
    assert (pair["p"], pair["basis"]) == (pytest.approx(2 * stats.norm.sf(z)), "textbook")


def test_delong_is_not_offered_for_groups():
    keys = {"groups": np.arange(len(Y)) // 2, "metric": "auc", "positive": 1}
    run = bounds.evaluate({"logistic": None, "knn": None}, X, Y, **keys)
    report = bounds.report(run, method="delong", test="delong")
    areas = [each for each in report.metrics if each.metric == "auc"]
    assert {each.method for each in (*areas, *report.comparisons)} == {"influence"}
    assert "delong is for independent rows" in report.render()


def test_on_a_test_set_f1_is_exact_and_a_perfect_auc_has_width(shell):
    called = Y ^ (np.arange(80) < 12)
    scored(shell, Y, some=0.2 + 0.6 * called, perfect=0.1 + 0.8 * Y)
    found = {(each["classifier"], each["metric"]): each for each in shell.report()["metrics"]}
    jaccard = np.array(stats.binomtest(34, 46).proportion_ci())
    f1, area = found["some", "f1"], found["perfect", "auc"]
    assert [f1["low"], f1["high"]] == pytest.approx(2 * jaccard / (1 + jaccard))
    assert f1["basis"] == "guaranteed"
    by_theorem = shell.report("--method", "betting")["metrics"]
    own, proven = found["some", "brier"], next(e for e in by_theorem if e["metric"] == "brier")
    assert (own["basis"], proven["basis"]) == ("calibrated", "guaranteed")
    assert proven["low"] < own["low"] < own["high"] < proven["high"]
    assert area["low"] < 0.98 < area["value"] == area["high"] == 1


def test_tuning_goes_by_the_metric_and_passes_over_a_candidate_without_a_value():
    tuned = {"family": "logistic", "tune": {"features": [[3], [2], [1]]}, "inner_folds": 3}
    keys = {"positive": 1, "estimators": ["holdout"], "jobs": 1}
    assert bounds.evaluate(tuned, X, Y, metric="auc", **keys).tuning[0].deploy == {"features": [1]}
    silent = {"family": "logistic", "tune": {"threshold": [0.99999999, 0.5]}, "inner_folds": 3}
    assert bounds.evaluate(silent, X, Y, metric="mcc", **keys).tuning[0].deploy["threshold"] == 0.5
    with pytest.raises(BoundsError, match="the same at every threshold"):
        bounds.evaluate(silent, X, Y, metric="auc", **keys)


def config(shell, metric, **classifiers):
    datasets = {"d": {"path": shell.table("d.csv", X, Y), "positive": 1}}
    return {"datasets": datasets, "metric": metric, "classifiers": classifiers}


def test_tuning_by_auc_counts_no_pair_from_one_group():
    """Column 1 tells a subject's cases from its own controls, and hardly from anyone else's."""
    y, groups, rng = np.arange(800) % 2, np.arange(800) // 40, np.random.default_rng(0)
    x = np.column_stack([groups + y / 10, rng.normal(size=800) + y / 2])
    tuned = {"a": {"family": "logistic", "tune": {"features": [[1], [2]]}}}
    keys = {"groups": groups, "metric": "auc", "positive": 1, "estimators": "resubstitution"}
    assert bounds.evaluate(tuned, x, y, **keys).tuning[0].deploy == {"features": [2]}


def test_a_curve_shows_the_metrics_own_values(shell):
    lda = {"family": "sklearn.discriminant_analysis.LinearDiscriminantAnalysis"}
    found = bounds.curve(config(shell, "auc", lda=lda), output="results", jobs=1)
    (diagnosis,), last = found.diagnoses, found.points[-1]
    scores = LinearDiscriminantAnalysis().fit(X, Y).decision_function(X)
    assert diagnosis.apparent == pytest.approx(reference.roc_auc_score(Y, scores))
    assert 0.7 < last.low < last.error == diagnosis.error < last.high
    assert "rose by" in found.render()


def test_calibrate_leaves_out_only_the_classifier_that_has_no_value(shell):
    given = config(shell, "brier", good=TWO["good"], margins={"family": "svm"})
    found = bounds.calibrate(
        given | {"estimators": [{"holdout": {"stratify": True}}, "cv"]},
        repetitions=4,
        rows=30,
        jobs=1,
    )
    assert {(e.classifier, e.repetitions) for e in (*found.biases, *found.coverages)} == {
        ("good", 4)
    }
    assert all(0.05 < each.truth < 0.2 and abs(each.bias) < 0.1 for each in found.biases)
    assert any("no Brier score" in each.message for each in found.warnings)
