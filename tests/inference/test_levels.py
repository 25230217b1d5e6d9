"""Results by subgroup, and whether its levels differ."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

import bounds
from benchmarks import subgroups
from bounds.inference import study
from bounds.inference.methods.table import INTERVALS
from bounds.stats import binomial, gaps

LABELS = np.array(["cat", "dog"])  # neither is taken for a positive class


def scored(options=None, **columns):
    pd.DataFrame(columns).to_csv("p.csv", index=False)
    subgroup = [name for name in ("site", "sex") if name in columns]
    return bounds.report(bounds.score("p.csv", truth="y", subgroup=subgroup, **(options or {})))


def sites(options=None, **sizes):
    site = np.repeat(list(sizes), [rows for rows, _ in sizes.values()])
    y = np.concatenate([np.arange(rows) % 2 for rows, _ in sizes.values()])
    wrong = np.concatenate([np.arange(rows) < errors for rows, errors in sizes.values()])
    return scored(options, y=LABELS[y], a=LABELS[y ^ wrong], site=site)


def exact(errors, rows, confidence=0.95):
    return np.array(stats.binomtest(errors, rows).proportion_ci(confidence))


def test_each_level_has_the_values_of_its_own_rows(shell):
    rng = np.random.default_rng(0)
    y, sex = rng.integers(2, size=300), rng.choice(["f", "m"], 300)
    score = 1 / (1 + np.exp(rng.normal(size=300) - 2 * y + 1))
    report = scored({"positive": "1"}, y=y, a=score, sex=sex)
    for level in "fm":
        found = {each.metric: each for each in report.subgroups if each.level == level}
        truth, own = y[sex == level], score[sex == level]
        wrong = int(((own > 0.5) != truth).sum())
        assert (found["error"].n, found["error"].basis) == (len(own), "guaranteed")
        assert [found["error"].low, found["error"].high] == pytest.approx(exact(wrong, len(own)))
        assert found["auc"].value == pytest.approx(metrics.roc_auc_score(truth, own))
        assert found["brier"].value == pytest.approx(metrics.brier_score_loss(truth, own))
        assert found["f1"].value == pytest.approx(metrics.f1_score(truth, own > 0.5))


def test_a_gap_is_newcombes_and_allows_for_every_pair(shell):
    report = sites(x=(200, 10), z=(200, 70), w=(100, 20), tiny=(6, 6))
    [gap] = report.subgroup_gaps
    assert (gap.differ, gap.worse, gap.better, gap.levels, gap.pairs) == (True, "z", "x", 3, 3)
    z, x = (exact(errors, 200, 1 - 0.05 / 3) - errors / 200 for errors in (70, 10))
    assert [gap.low, gap.high] == pytest.approx(0.3 + np.hypot(z, x[::-1]) * [-1, 1])
    text = " ".join(report.render().split())
    assert "The error is worse for 'z' than for 'x': +30.0%" in text
    assert "* Too small to judge" in text
    assert {each.level for each in report.subgroups if each.too_small} == {"tiny"}


def test_a_gap_that_two_levels_show_is_not_shown_among_twenty(shell):
    two = {"x": (100, 10), "z": (100, 27)}
    assert sites(**two).subgroup_gaps[0].differ
    report = sites(**two, **{f"s{number}": (100, 18) for number in range(18)})
    assert report.subgroup_gaps[0].differ is False
    assert "no difference is shown" in report.render()


def test_the_worse_level_of_an_accuracy_is_the_lower(shell):
    rng, y = np.random.default_rng(0), np.arange(900) % 2
    site = np.repeat(["x", "z"], [600, 300])
    x = rng.normal(size=(900, 1)) + 5 * (y * (site == "x"))[:, None]
    keys = {"subgroups": {"site": site}, "metric": "accuracy", "estimators": ["holdout"]}
    report = bounds.evaluate({"knn": {"family": "knn", "k": 5}}, x, y, **keys)
    [gap] = (each for each in report.subgroup_gaps if each.metric == "accuracy")
    value = {each.level: each.value for each in report.subgroups if each.metric == "accuracy"}
    assert (gap.worse, gap.difference) == ("z", pytest.approx(value["z"] - value["x"]))
    assert gap.low < gap.difference < gap.high < 0


def test_one_level_is_compared_with_nothing(shell):
    report = sites(x=(200, 10), z=(3, 0))
    assert report.subgroup_gaps[0].differ is None
    assert "Fewer than two levels" in report.render()


def test_levels_that_share_groups_are_not_taken_for_independent(shell):
    row = np.arange(800)
    y, site = row // 2 % 2, np.array(["x", "z"])[row % 2]
    said = LABELS[y ^ (row % 14 == 1)]
    report = scored({"group": "who"}, y=LABELS[y], a=said, site=site, who=row // 8)
    x, z = (each for each in report.subgroups if each.metric == "error")
    [gap] = report.subgroup_gaps
    assert (gap.low, gap.high) == pytest.approx((z.low - x.high, z.high - x.low))


def test_on_a_test_set_two_equal_rates_are_called_different_no_more_than_the_level():
    for sizes in ((10, 10), (10, 300), (40, 60), (300, 300)):
        errors = np.array(np.meshgrid(*(np.arange(n + 1.0) for n in sizes))).reshape(2, -1)
        rows = np.array(sizes, dtype=float)[:, None]
        ends = [binomial.exact(np.arange(n + 1.0), n, 0.025) for n in sizes]
        low, high = np.swapaxes(
            [np.array(e)[:, k.astype(int)] for e, k in zip(ends, errors, strict=True)], 0, 1
        )
        least, _ = gaps.between(errors / rows, low, high, independent=True)
        apart = errors[:, (least > 0).any(axis=(0, 1))]
        for rate in (0.01, 0.05, 0.2, 0.5):
            assert 0 < stats.binom.pmf(apart, rows, rate).prod(axis=0).sum() <= 0.05


def test_under_resampling_a_level_is_calibrated_only_where_that_was_measured(shell, monkeypatch):
    rng, y = np.random.default_rng(0), np.arange(120) % 2
    x, site = rng.normal(size=(120, 2)) + y[:, None], np.repeat(["x", "z"], 60)
    options = {"subgroups": {"site": site}, "estimators": [{"cv": {"repeats": 5}}]}
    report = bounds.evaluate({"knn": {"family": "knn", "k": 3}}, x, y, output="out", **options)
    errors = [each for each in report.subgroups if each.metric == "error"]
    assert np.mean([each.value for each in errors]) == pytest.approx(report.estimates[0].error)
    assert {each.basis for each in errors} == {"calibrated"}
    assert bounds.check("out", max_error=0.7, each="site")
    monkeypatch.setattr(study, "held_in_subgroups", frozenset)
    assert {each.basis for each in bounds.report("out").subgroups} <= {"textbook", None}
    assert bounds.check("out", max_error=0.7, each="site").verdict == "undecided"
    assert bounds.check("out", max_error=0.7)


def test_the_study_of_levels_sees_a_method_that_is_too_sure(monkeypatch):
    cell = replace(subgroups.CELLS[1], units=60)
    samples = [subgroups.fitted(cell, number) for number in range(8)]
    seen = subgroups.observed(cell, samples, cell.rates[:1])[0]

    def holds():
        tally = subgroups.Tally()
        subgroups.judge(cell, seen, tally)
        return subgroups.held(tally)[seen.keys["interval"]]

    assert holds()
    sure = replace(INTERVALS["measured"], compute=lambda each, _: (each.estimate, each.estimate))
    monkeypatch.setitem(INTERVALS, "measured", sure)
    assert not holds()


def fitted_by_site(classifier, estimator):
    y = np.arange(200) % 2
    x = y + np.random.default_rng(0).normal(size=200)
    pd.DataFrame({"x": x, "y": y, "site": np.arange(200) // 100}).to_csv("d.csv", index=False)
    dataset = {"path": "d.csv", "target": "y", "positive": 1, "subgroups": ["site"]}
    config = {"datasets": {"d": dataset}, "classifiers": classifier, "estimators": [estimator]}
    return bounds.run(config, jobs=1, quiet=True)


def test_a_level_keeps_the_default_where_the_method_needs_all_rows(shell):
    run = fitted_by_site({"logistic": None}, {"nested_cv": {"folds": 3, "repeats": 2}})
    report = bounds.report(run, method="nested_cv")
    assert report.estimates[0].method == "nested_cv"
    assert {each.method for each in report.subgroups if each.metric == "error"} == {"measured"}


def test_a_level_shows_how_many_of_its_rows_are_referred(shell):
    band = {"max_miss_rate": 0.1, "max_false_alarm_rate": 0.1}
    report = bounds.report(fitted_by_site({"logistic": {"threshold": band}}, "cv"))
    (whole,) = (each.value for each in report.metrics if each.metric == "referral_rate")
    halves = [each.value for each in report.subgroups if each.metric == "referral_rate"]
    assert len(halves) == 2 and np.mean(halves) == pytest.approx(whole)
