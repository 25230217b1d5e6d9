"""The default under resampling measures how the fits differ, and says which fit it is about."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.base import BaseEstimator, ClassifierMixin

import bounds
from bounds.estimators.cv import CrossValidation
from bounds.estimators.nested_cv import NestedCrossValidation
from bounds.estimators.split import Sample
from bounds.inference.level import Level
from bounds.inference.losses import Losses
from bounds.inference.refits import FIXED, Probed
from bounds.inference.statements import differences, intervals
from bounds.inference.statements import tests as compare
from bounds.inference.trials import Outline, Trials

A, B = np.array([0]), np.array([1])
PROBES = np.arange(400) % 2


def trials_of(rows, estimator=CrossValidation(repeats=5), groups=None, columns=2):  # noqa: B008 (frozen)
    y = np.arange(rows) % 2
    splits = estimator.splits(Sample(y, ("x", "y"), groups), 0)
    outline = Outline(y, ("x", "y"), groups, columns=columns)
    return Trials.from_splits(estimator.name, estimator.model_dump(), splits, outline)


def losses_of(trials, *wrong, probes=None):
    predicted = (trials.truth + np.array(wrong, dtype=int)) % 2
    found = Losses.from_predictions(trials, "abc"[: len(wrong)], predicted)
    return found.with_probes(probes or [FIXED] * len(wrong))


def erring(rng, rates, shipped):
    """Probes on which each fit, and the shipped one, errs at its own rate."""
    wrong = rng.random((len(rates) + 1, len(PROBES))) < np.append(shipped, rates)[:, None]
    said = (PROBES + wrong) % 2
    return Probed(truth=PROBES, by_fits=said[1:], by_shipped=said[0])


def test_both_measures_recover_a_known_variance_between_fits():
    rng, trials, found = np.random.default_rng(0), trials_of(300), []
    for _ in range(60):
        rates = rng.uniform(0.1, 0.5, 50)
        wrong = rng.random(len(trials.row)) < rates[trials.split]
        spread = losses_of(trials, wrong, probes=[erring(rng, rates[:10], 0.4)]).evidence.spread
        found.append([spread.in_splits[0], spread.on_probes[0], spread.shift[0]])
    assert np.mean(found, axis=0) == pytest.approx([0.4**2 / 12, 0.4**2 / 12, 0.1], rel=0.12)


def test_what_the_rows_of_a_group_share_is_not_laid_to_the_fit():
    rng, groups = np.random.default_rng(0), np.arange(2000) // 10
    trials = trials_of(2000, groups=groups)
    wrong = (rng.random((50, 200)) < 0.3)[trials.split, groups[trials.row]]
    assert abs(losses_of(trials, wrong).evidence.spread.in_splits[0]) < 0.002  # else 0.01


def test_fits_that_are_all_alike_get_the_exact_limits():
    trials, wrong = trials_of(200), np.arange(200) % 7 == 0
    found = intervals(losses_of(trials, wrong[trials.row]), Level())
    exact = stats.binomtest(int(wrong.sum()), 200).proportion_ci()
    assert (found.method, found.about_one(0), found.unsteady) == ("measured", "all_rows", {})
    assert found.high[0] == pytest.approx(exact.high)
    assert found.low[0] == pytest.approx(exact.low)


@pytest.mark.parametrize(("errors", "is_open"), [(5, True), (6, False)])
def test_a_few_errors_may_all_come_of_holding_rows_out(errors, is_open):
    trials = trials_of(60)
    assert (intervals(losses_of(trials, trials.row < errors), Level()).low[0] == 0) == is_open


def test_a_column_that_leads_by_luck_in_every_fold_is_allowed_for():
    """Each fit takes the marker that errs least on its rows; all of 300 truly err on 12%."""
    rng, splits, picked = np.random.default_rng(0), trials_of(50), []
    trained = np.ones((50, 50))
    trained[splits.split, splits.row] = 0
    for wrong in rng.random((200, 50, 300)) < 0.12:
        picked.append(wrong[splits.row, (trained @ wrong).argmin(axis=1)[splits.split]])
    predicted, missed = (splits.truth + np.array(picked)) % 2, []
    for columns in (2, 300):
        losses = Losses.from_predictions(trials_of(50, columns=columns), [""] * 200, predicted)
        missed.append(np.mean(intervals(losses.with_probes([FIXED] * 200), Level()).high < 0.12))
    assert missed[1] <= 0.025 < 0.07 < missed[0]


def test_a_shipped_fit_of_another_kind_widens_both_ends_though_it_errs_as_often():
    trials, wrong = trials_of(1000), np.arange(1000) % 5 == 0
    others = np.tile((PROBES + (np.arange(400) % 5 == 0)) % 2, (10, 1))
    probes = Probed(
        truth=PROBES, by_fits=others, by_shipped=(PROBES + (np.arange(400) % 5 == 1)) % 2
    )
    found = intervals(losses_of(trials, wrong[trials.row], probes=[probes]), Level())
    assert found.low[0] == 0 and found.high[0] > 0.6  # it may be wrong on all that changed


class OneKnownValue(ClassifierMixin, BaseEstimator):
    """On more than 95 rows it is right only on the values that it has seen."""

    def fit(self, x, y):
        self.classes_, self.seen_ = np.arange(2), x[:, 0] if len(y) > 95 else None
        return self

    def predict(self, x):
        return ((x[:, 0] > 0) == (self.seen_ is None or np.isin(x[:, 0], self.seen_))).astype(int)


def test_a_shipped_fit_that_fails_on_new_values_alone_is_seen_to():
    y = np.arange(100) % 2
    x = (4.0 * y + np.random.default_rng(0).random(100))[:, None]
    [found] = bounds.evaluate(OneKnownValue(), x, y, jobs=1).estimates
    assert found.error == 0 and found.high == 1  # its true error


def test_a_run_knows_how_many_columns_its_fits_had():
    y, highs = np.arange(60) % 2, []
    for columns in (2, 120):
        x = y[:, None] + np.random.default_rng(0).normal(0, 0.01, (60, columns))
        highs.append(bounds.evaluate("knn", x, y).estimates[0].high)
    assert highs == pytest.approx(1 - 0.025 ** (np.array([1, 1 + np.log(60) / 3]) / 60))


def test_the_lower_limit_allows_for_rows_that_a_fit_learns_by_heart():
    """A fit knows the items that it has a copy of, and probes are copies of none."""
    rng, covered = np.random.default_rng(0), []
    trials = trials_of(1500)
    for _ in range(20):
        item = rng.integers(500, size=1500)
        cells = trials.split * 500 + item[trials.row]
        wrong = np.bincount(cells)[cells] == np.bincount(item)[item[trials.row]]
        low = intervals(losses_of(trials, wrong), Level(0.8)).low[0]
        covered.append(low <= 1 - len(set(item)) / 500)
    assert np.mean(covered) >= 0.85


def test_a_shipped_fit_that_stands_apart_moves_only_the_end_that_it_points_to():
    rng, trials = np.random.default_rng(0), trials_of(200)
    wrong = (np.arange(200) % 5 == 0)[trials.row]
    fits = erring(rng, np.full(10, 0.3), 0)
    level, better = (
        intervals(losses_of(trials, wrong, probes=[replace(fits, by_shipped=said)]), Level())
        for said in (fits.by_fits[0], fits.by_shipped)
    )
    assert better.high == pytest.approx(level.high, abs=0.02)
    assert level.low > 0.08 and better.low == 0


@pytest.mark.parametrize("estimator", [CrossValidation(), CrossValidation(repeats=5)])
def test_what_two_classifiers_share_cancels_and_the_test_agrees_with_the_interval(estimator):
    rng, trials = np.random.default_rng(1), trials_of(200, estimator)
    rates = rng.uniform(0.05, 0.45, 50)
    wrong, probes = rng.random(len(trials.row)) < rates[trials.split], erring(rng, rates[:10], 0.3)
    same = losses_of(trials, wrong, wrong, probes=[probes] * 2)
    assert differences(same, same.pairs(A, B), Level()).high[0] < 0.03
    unlike = losses_of(trials, wrong, trials.row % 20 == 0, probes=[probes, FIXED])
    p = compare(unlike, unlike.pairs(A, B), Level()).p[0]
    assert 0.01 < p < 0.5
    assert differences(unlike, unlike.pairs(A, B), Level(1 - p)).low[0] == pytest.approx(
        0, abs=1e-6
    )


def test_nested_cross_validation_follows_its_paper():
    rng, estimator = np.random.default_rng(0), NestedCrossValidation(folds=5, repeats=4)
    trials = trials_of(100, estimator)
    wrong = rng.random(len(trials.row)) < rng.uniform(0.15, 0.35, len(trials.roles))[trials.split]
    outer = [wrong[trials.split == place] for place in range(20)]
    inner = [wrong[trials.having("inner") & (trials.repeat[trials.split] == k)] for k in range(20)]
    gaps = [
        (i.mean() - o.mean()) ** 2 - o.var(ddof=1) / 20 for i, o in zip(inner, outer, strict=True)
    ]
    within, without = np.mean(inner), np.mean(outer)
    inflation = 4 / 5 * np.mean(gaps) / (np.var(inner) / 100)
    assert 1 < inflation < 5
    angle = np.arcsin(np.sqrt(within - 1.6 * (within - without)))
    expected = np.sin(angle + np.array([-1, 1]) * 1.959964 * np.sqrt(inflation / 400)) ** 2
    found = intervals(losses_of(trials, wrong), Level(), "nested_cv")
    assert [found.low[0], found.high[0]] == pytest.approx(expected)


def xor(rows, seed):
    x = np.random.default_rng(seed).uniform(-1, 1, (rows, 6))
    return x, (x[:, 0] * x[:, 1] > 0).astype(int)


@pytest.mark.parametrize("estimator", [{"cv": {"repeats": 5}}, "loo"])
def test_a_tree_on_xor_is_covered_where_fixed_divisors_miss_it(estimator):
    from sklearn.tree import DecisionTreeClassifier

    (x, y), (fresh, truth) = xor(120, 0), xor(20_000, 99)
    tree = DecisionTreeClassifier(max_depth=4)
    found = bounds.evaluate(tree, x, y, estimators=[estimator])
    error, (said,) = (
        np.mean(bounds.fit(found).predict(fresh) != truth),
        found.to_dict()["estimates"],
    )
    assert said["low"] <= error <= said["high"]
    assert said["basis"] == "calibrated" and "A steadier learner" in said["note"]
    if estimator != "loo":
        (fixed,) = bounds.report(found, method="guarded", format=None).to_dict()["estimates"]
        assert fixed["basis"] == "textbook" and not fixed["low"] <= error <= fixed["high"]


CONFIG = {"datasets": {"d": {"path": "data.csv"}}, "classifiers": {"near": {"family": "knn"}}}


def without_probes(folder):
    """As a release that stored none would have left it."""
    for path in Path(folder, "runs").iterdir():
        run = json.loads(path.read_text())
        path.write_text(json.dumps({key: run[key] for key in run if key != "probes"}))


def checked(shell, *flags, exit):
    return json.loads(shell("check", *flags, "--format", "json", exit=exit).stdout)["checks"][0]


def test_a_run_without_probes_decides_no_check_until_it_is_run_again(shell):
    shell.blobs(rows=200, gap=3)
    shell.run(CONFIG)
    without_probes("results/config")
    (said,) = shell.report()["estimates"]
    assert said["basis"] == "calibrated" and said["high"] < 0.2
    assert "on the splits, on average" in said["about"] and "run again" in said["about"]
    for limit in (0.4, 0.001):
        found = checked(shell, "results", "--max-error", limit, "--allow-textbook", exit=4)
        assert "run again" in found["note"]
    shell.run(CONFIG)
    assert checked(shell, "results", "--max-error", 0.4, exit=0)["about"].endswith("on all rows")


def test_a_baseline_without_probes_decides_and_the_line_says_of_which_fits(shell):
    shell.blobs(rows=200, gap=3)
    shell.run(CONFIG, name="old")
    shell.run(CONFIG, name="new")
    without_probes("results/old")
    flags = ("--margin", 0.15)
    line = shell("check", "results/new", "--baseline", "results/old", *flags).stdout
    assert "beside the baseline's fits on the splits, on average" in line
    shell("check", "results/old", "--baseline", "results/new", *flags, exit=4)


def test_imported_folds_decide_and_the_line_says_of_which_fits(shell):
    rows = [f"{'ab'[i % 2]},{'ab'[(i + (i % 23 == 0)) % 2]},{i // 20}\n" for i in range(200)]
    Path("p.csv").write_text("truth,model,fold\n" + "".join(rows))
    shell("score", "p.csv", "--truth", "truth", "--fold", "fold")
    line = shell("check", "results", "--max-error", 0.2).stdout
    assert "about the classifiers fitted on the splits, on average" in line
    shell("check", "results", "--max-error", 0.001, exit=1)


@pytest.mark.parametrize("groups", [None, np.arange(120) // 3])
@pytest.mark.parametrize("estimator", [{"cv": {"repeats": 5}}, "cv"])
def test_by_default_every_rate_of_an_ordinary_sample_is_calibrated(shell, estimator, groups):
    y = np.arange(120) % 2
    x = np.random.default_rng(0).normal(size=(120, 2)) + 2 * y[:, None]
    keys = {"groups": groups, "positive": 1, "estimators": [estimator], "metric": "balanced_error"}
    report = bounds.evaluate({"logistic": None, "knn": None}, x, y, **keys)
    checks = bounds.check(report, max_error=0.6, max_miss_rate=0.6).checks
    found = (*report.estimates, *report.classes, *report.comparisons, *checks)
    assert {each.basis for each in found} == {"calibrated"}
    assert {each.verdict for each in checks} == {"proven"}
