"""`threshold: {max_miss_rate: ...}` from the config to the exported file."""

import json
from pathlib import Path

import numpy as np
import pytest
import skops.io
from scipy.stats import beta, binom, norm
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import f1_score

import bounds
from bounds.data.dataset import Column, Dataset
from bounds.families.imported.foreign import Given, Parameters
from bounds.families.table import FAMILIES
from bounds.fitting.classifier import Classifier
from bounds.fitting.requirement import RateLimits, Side
from bounds.fitting.tuning import fit
from bounds.store.reading import read_results

MISS, ALARM = {"max_miss_rate": 0.1}, {"max_false_alarm_rate": 0.1}
pytestmark = pytest.mark.usefixtures("shell")


class FirstColumn(ClassifierMixin, BaseEstimator):
    """Its score is the first column less `drop` for each row that it was fitted on."""

    def __init__(self, drop=0.0, column=0):
        self.drop, self.column = drop, column

    def fit(self, X, y):
        self.classes_, self.seen_ = np.unique(y), X.copy()
        return self

    def decision_function(self, X):
        return X[:, self.column] - self.drop * len(self.seen_)

    def predict(self, X):
        return (self.decision_function(X) > 0).astype(int)


def sample(positives=80, others=80, gap=1.5, seed=0):
    y = np.repeat([0, 1], [others, positives])
    x = np.random.default_rng(seed).normal(size=(len(y), 2))
    return x + np.outer(y, [gap, 0]), y


def entry(threshold, **more):
    return {"family": FirstColumn(), "scale": "none", "threshold": threshold} | more


def evaluate(classifiers, x, y, **keys):
    keys = {"positive": 1, "estimators": [{"cv": {"folds": 3}}], "jobs": 1} | keys
    return bounds.evaluate(classifiers, x, y, **keys)


def rank_for(rows, limit, tail):
    return int(np.sum(binom.cdf(np.arange(rows), rows, limit) <= tail)) - 1


@pytest.fixture(scope="module")
def band():
    x, y = sample()
    return x, y, evaluate({"band": entry(MISS | ALARM)}, x, y)


@pytest.mark.parametrize(("limit", "price"), [(MISS, "false_alarm_rate"), (ALARM, "miss_rate")])
def test_the_threshold_is_the_order_statistic_of_the_binomial_rule(limit, price):
    x, y = sample()
    report = evaluate({"a": entry(limit)}, x, y)
    rank, (row,) = rank_for(80, 0.1, 0.05), report.thresholds
    at = np.sort(x[y == 1, 0])[rank] if limit is MISS else np.sort(x[y == 0, 0])[-1 - rank]
    assert (row.threshold, row.rank, row.rows) == (pytest.approx(at), rank, 80)
    assert row.upper == pytest.approx(beta.ppf(0.95, rank + 1, 80 - rank))
    assert (row.basis, row.about) == ("calibrated", "the classifier fitted on all rows")
    assert report.recommendations[0].metric == row.price == price
    paid = np.mean(x[y == 0, 0] >= at) if limit is MISS else np.mean(x[y == 1, 0] <= at)
    assert row.price_at_threshold == pytest.approx(paid)
    # A row that ties with the one that set the threshold is given that one's class.
    given = bounds.fit(report, classifier="a").predict([[at - 1e-6, 0], [at, 0], [at + 1e-6, 0]])
    assert given.tolist() == [0, int(limit is MISS), 1]


def test_a_fit_on_all_rows_that_scores_lower_than_its_folds_is_cut_lower():
    x, y = sample()
    report = evaluate({"a": entry(MISS, drop=0.1)}, x, y, estimators="resubstitution")
    missed = np.sum(bounds.fit(report).predict(x[y == 1]) == 0)
    assert missed == rank_for(80, 0.1, 0.05)
    assert bounds.check(report, max_miss_rate=0.1).exit_code == 0


@pytest.mark.parametrize("family", ["knn", "logistic", "svm"])
def test_shared_work_changes_no_threshold(family):
    x, y = sample(50, 50)
    rows = Dataset(x, y, (Column("a", 1), Column("b", 2)), ("0", "1"), np.arange(100), positive=1)
    limits = RateLimits((Side("miss_rate", 0.3, 1, 1),))
    classifier = Classifier("a", FAMILIES[family], FAMILIES[family].settings(), requirement=limits)
    shared, plain = (fit(classifier, rows, 0, fast).cut.positive_from for fast in (True, False))
    assert shared == pytest.approx(plain)


def test_rows_set_aside_are_seen_by_no_fit_and_no_tuning():
    x, y = sample(100)
    guaranteed = entry(MISS | {"guarantee": True}, tune={"column": [1, 0]}, inner_folds=3)
    report = evaluate({"a": guaranteed}, x, y, estimators="resubstitution")
    model = bounds.fit(report)._exported.model
    aside = ~np.isin(x[:, 0], model.seen_[:, 0])
    (row,) = report.thresholds
    assert (model.column, set(y[aside]), row.rows, row.basis) == (0, {1}, 46, "guaranteed")
    assert row.threshold == pytest.approx(np.sort(x[aside, 0])[rank_for(46, 0.1, 0.05)])
    assert row.upper == pytest.approx(beta.ppf(0.95, 2, 45))
    # Other values in those rows change neither which they are, nor what is chosen.
    x[aside] = x[aside, ::-1] * [1, 9]
    again = bounds.fit(evaluate({"a": guaranteed}, x, y, estimators="resubstitution"))
    assert np.array_equal(again._exported.model.seen_, model.seen_)
    assert again._exported.model.column == 0


def test_a_training_part_sets_aside_the_rows_that_the_shipped_fit_does():
    x, y = sample(45)
    guaranteed = {"a": entry(MISS | {"guarantee": True})}
    report = evaluate(guaranteed, x, y, estimators=[{"cv": {"folds": 25}}])
    (price,) = (row for row in report.metrics if row.metric == "false_alarm_rate")
    assert price.value == pytest.approx(report.thresholds[0].price_at_threshold, abs=0.03)


def test_the_true_rate_is_over_the_limit_as_often_as_the_level_allows():
    requirement = RateLimits((Side("miss_rate", 0.2, 1, 1),), guarantee=True, confidence=0.8)
    family, columns = Given(FirstColumn(), "01"), (Column("a", 1), Column("b", 2))
    classifier = Classifier("a", family, Parameters(), scale="none", requirement=requirement)
    over = []
    for seed in range(300):
        x, y = sample(30, 5, seed=seed)
        rows = Dataset(x, y, columns, ("0", "1"), np.arange(35), positive=1)
        over.append(norm.cdf(fit(classifier, rows, 0).cut.positive_from - 1.5) > 0.2)
    assert np.mean(over) == pytest.approx(binom.cdf(1, 14, 0.2), abs=0.06)


FIVE = {"family": "logistic", "threshold": {"max_miss_rate": 0.05}}


@pytest.mark.parametrize(
    ("classifiers", "needs"),
    [
        ({"a": FIVE, "plain": "knn"}, 59),
        ({"a": FIVE | {"threshold": {"max_miss_rate": 0.05, "max_false_alarm_rate": 0.2}}}, 72),
        ({"a": FIVE, "b": FIVE | {"C": 2}}, 72),
        ({"a": FIVE | {"tune": {"C": [0.1, 1, 10]}}}, 80),
        ({"a": FIVE | {"threshold": {"max_miss_rate": 0.05, "guarantee": True}}}, 69),
    ],
)
def test_too_few_rows_are_refused_before_any_fit_with_the_number_that_will_do(
    shell, classifiers, needs
):
    config = {"datasets": {"d": {"path": "d.csv", "positive": 1}}, "classifiers": classifiers}
    shell.table("d.csv", *sample(needs - 1))
    said = " ".join(shell.run(config, exit=2).stderr.split())
    assert f"needs {needs} rows of '1'" in said
    assert f"has {needs - 1}." in said
    assert not Path("results").exists()
    shell.table("d.csv", *sample(needs))
    shell.run(config, "--dry-run")


def test_groups_count_for_what_they_are_worth_and_have_no_theorem():
    x, y = sample(30, 30)
    x, y, groups = np.repeat(x, 3, axis=0), np.repeat(y, 3), np.repeat(np.arange(60), 3)
    with pytest.raises(bounds.BoundsError, match=r"59 equally large groups.* worth 30\."):
        evaluate({"a": entry({"max_miss_rate": 0.05})}, x, y, groups=groups)
    limit = {"max_miss_rate": 0.2}
    classifiers = {"logistic": {"threshold": limit}, "b": entry(limit | {"guarantee": True})}
    report = evaluate(classifiers, x, y, groups=groups, estimators="resubstitution")
    assert [(row.units, row.basis) for row in report.thresholds] == [
        (30, "calibrated"),
        (17, "calibrated"),
    ]


def test_a_training_part_with_too_few_rows_is_most_cautious_and_the_report_says_so():
    x, y = sample(29)
    report = evaluate({"a": entry(MISS)}, x, y, output="out")
    (warning,) = report.warnings
    assert ("most cautious" in warning.message, warning.fits) == (True, 3)
    (evaluation,) = read_results(Path("out")).experiments[0].evaluations
    for split, given in zip(evaluation.splits, evaluation.runs[0].predictions, strict=True):
        lowest = np.delete(np.where(y == 1, x[:, 0], np.inf), split.test).min()
        assert given == (x[split.test, 0] >= lowest).tolist()


def test_a_referral_is_no_miss_and_no_false_alarm_but_wrong_by_every_other_metric(band):
    _, y, report = band
    (evaluation,) = report._runs.results.experiments[0].evaluations
    truth = y[np.concatenate([split.test for split in evaluation.splits])]
    given = np.concatenate(evaluation.runs[0].predictions)
    found = {row.metric: row for row in report.metrics}
    expected = {
        "miss_rate": np.mean(given[truth == 1] == 0),
        "false_alarm_rate": np.mean(given[truth == 0] == 1),
        "referral_rate": np.mean(given == 2),
        "balanced_error": np.mean(given != truth),
        "f1": f1_score(truth, np.where(given == 2, 1 - truth, given)),
    }
    assert {name: found[name].value for name in expected} == pytest.approx(expected)
    assert 0.05 < found["referral_rate"].low < np.mean(given == 2) < found["referral_rate"].high
    assert report.estimates[0].error == pytest.approx(np.mean(given != truth))
    assert report.classes[1].predicted["refer"] == np.sum(given[truth == 1] == 2)
    assert report.recommendations[0].metric == "referral_rate"
    assert all("referred" in report.render(each) for each in ("terminal", "markdown"))
    assert "Bound: out_of_fold (calibrated). The order statistic" in report.render("markdown")


def test_predict_fit_and_export_refer_the_rows_between_the_thresholds(band):
    x, y, report = band
    rank = rank_for(80, 0.1, 0.025)
    low, high = np.sort(x[y == 1, 0])[rank], np.sort(x[y == 0, 0])[-1 - rank]
    new, expected = [[low - 1e-6, 0], [low, 0], [high, 0], [high + 1e-6, 0]], [0, *["refer"] * 2, 1]
    assert bounds.fit(report).predict(new).tolist() == expected
    assert [row.prediction for row in bounds.predict(report, new).predictions] == expected
    written = bounds.export(report, output="band.skops")
    assert skops.io.load(written.path, trusted=written.trusted).predict(new).tolist() == expected


def test_thresholds_that_cross_become_one_between_them():
    x, y = sample(gap=9)
    report = evaluate({"a": entry(MISS | ALARM)}, x, y, estimators="resubstitution")
    low, high = (row.threshold for row in report.thresholds)
    assert x[y == 0, 0].max() < low == high < x[y == 1, 0].min()
    assert bounds.fit(report).predict(x).tolist() == y.tolist()


@pytest.mark.parametrize(
    ("terms", "tail", "verdict"),
    [
        ({"max_miss_rate": 0.1}, 0.05, "proven"),
        ({"max_miss_rate": 0.05}, 0.05, "undecided"),
        ({"max_miss_rate": 0.1, "looks": 5}, 0.01, "undecided"),
        ({"max_false_alarm_rate": 0.15, "confidence": 0.9, "looks": 2}, 0.05, "proven"),
        ({"max_false_alarm_rate": 0.15, "confidence": 0.9, "looks": 10}, 0.01, "undecided"),
    ],
)
def test_check_works_the_bound_out_again_on_its_own_terms(band, terms, tail, verdict):
    (found,), rank = bounds.check(band[2], **terms).checks, rank_for(80, 0.1, 0.025)
    assert (found.verdict, found.basis) == (verdict, "calibrated" if tail == 0.05 else "textbook")
    assert found.high == pytest.approx(beta.ppf(1 - tail, rank + 1, 80 - rank))


@pytest.mark.parametrize("terms", [{"confidence": 0.99}, {"looks": 5}])
def test_above_95_percent_only_a_family_with_one_solution_is_calibrated(terms):
    classifiers = {"own": entry(MISS), "logistic": {"threshold": MISS}}
    report = evaluate(classifiers, *sample(), estimators="resubstitution")
    found = bounds.check(report, max_miss_rate=0.2, **terms).checks
    assert [each.basis for each in report.thresholds] == ["textbook", "calibrated"]  # at once
    assert [(each.basis, each.verdict) for each in found] == [
        ("textbook", "undecided"),
        ("calibrated", "proven"),
    ]


class Roster(FirstColumn):
    """Once it knows 160 codes, it scores a row with any other 3 lower."""

    def decision_function(self, X):
        return X[:, 0] - 3 * (len(self.seen_) == 160) * ~np.isin(X[:, 1], self.seen_[:, 1])


class ClosedRoster(FirstColumn):
    def decision_function(self, X):
        if (X[:, 1] % 1).any():
            raise ValueError("Found unknown categories")
        return X[:, 0]


def test_a_row_counts_with_the_score_that_it_would_get_under_a_new_code():
    x, y = sample()
    x[:, 1] = np.arange(160)
    families = {"plain": FirstColumn(), "open": Roster(), "closed": ClosedRoster()}
    classifiers = {name: entry(MISS, family=family) for name, family in families.items()}
    report = evaluate(classifiers, x, y, estimators="resubstitution")
    found = {each.classifier: each.threshold for each in report.thresholds}
    assert found["open"] == pytest.approx(found["plain"] - 3)
    assert found["closed"] == found["plain"]


def test_a_test_set_is_planned_for_the_shipped_threshold_and_not_for_those_of_the_folds():
    x, y = sample(46, gap=5)  # the fewest rows that allow for one miss
    x[np.flatnonzero(y)[0], 0] = -9  # which no training part with this row can then let go
    report = evaluate({"a": entry(MISS)}, x, y, estimators=[{"cv": {"folds": 5}}])
    checked = bounds.check(report, max_false_alarm_rate=0.5)
    (found,), (threshold,) = checked.checks, report.thresholds
    assert found.assumed == threshold.price_at_threshold < 0.5 < found.value
    assert "likely to pass, if the truth is" in checked.render()


def test_the_bound_proves_nothing_else(band):
    assert bounds.check(band[2], min={"sensitivity": 0.9}).exit_code != 0
    (found,) = bounds.check(band[2], max_miss_rate=0.1, class_="0").checks
    assert found.method != "out_of_fold"


def test_tuning_takes_the_cheapest_candidate_and_shares_the_level():
    x, y = sample()
    tuned = entry(MISS, tune={"column": [1, 0]}, inner_folds=3)
    report = evaluate({"a": tuned}, x, y, estimators="resubstitution")
    rank = rank_for(80, 0.1, 0.025)
    assert (report.tuning[0].deploy, report.thresholds[0].rank) == ({"column": 0}, rank)
    (found,) = bounds.check(report, max_miss_rate=0.1).checks
    assert found.high == pytest.approx(beta.ppf(0.975, rank + 1, 80 - rank))


def test_a_test_file_that_disproves_the_limit_outweighs_the_threshold(shell):
    shell.table("d.csv", *sample())
    shell.table("later.csv", *sample(gap=-1))
    datasets = {"d": {"path": "d.csv", "test": "later.csv", "positive": 1}}
    shell.run({"datasets": datasets, "classifiers": {"logistic": {"threshold": MISS}}})
    said = shell("check", "results", "--max-miss-rate", 0.1, "--estimator", "test", exit=1)
    assert said.stdout.startswith("FAIL")
    (path, *_) = Path("results/config/runs").glob("*.json")
    stored = json.loads(path.read_text())
    stored["cut"]["sides"][0]["rank"] = 80
    path.write_text(json.dumps(stored))
    assert not json.loads(shell("report", "results", "--format", "json", exit=None).stdout)[
        "complete"
    ]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"threshold": {"guarantee": True}}, "Give max_miss_rate"),
        ({"threshold": {"max_mis_rate": 0.1}}, "Did you mean 'max_miss_rate'"),
        ({"threshold": {"max_miss_rate": 5}}, "less than 1"),
        ({"tune": {"threshold": [MISS]}}, "not tuned"),
        ({"threshold": MISS | ALARM}, "has a class of that name"),
        ({"threshold": MISS, "family": "majority"}, "gives no scores"),
    ],
)
def test_a_requirement_that_cannot_be_met_as_written_is_refused(entry, message):
    x, y = sample()
    with pytest.raises(bounds.BoundsError, match=message):
        evaluate({"a": {"family": "logistic"} | entry}, x, np.where(y, "1", "refer"))


def test_a_test_file_over_the_limit_stops_the_threshold_from_passing_it(shell):
    x, y = sample(gap=9)
    shell.table("d.csv", x, y)
    x[-9:, 0] = -9  # 9 of 80 are missed: over 10%, but no disproof
    x[80:-9, 0] += 5
    shell.table("later.csv", x, y)
    datasets = {"d": {"path": "d.csv", "test": "later.csv", "positive": 1}}
    estimators = ["test", {"cv": {"folds": 3}}, "resubstitution"]
    classifiers = {"logistic": {"threshold": MISS}}
    shell.run({"datasets": datasets, "classifiers": classifiers, "estimators": estimators})
    for estimator in ("test", "cv", "resubstitution"):
        checked = bounds.check("results", max_miss_rate=0.1, estimator=estimator)
        assert checked.verdict == "undecided"
        assert "training rows" in checked.render() and "test file shows 11.2%" in checked.render()
    passed = bounds.check("results", max_miss_rate=0.12).render()
    assert "observed 11.2% on held-out rows (test); at most" in passed
    text = bounds.report("results").render("markdown")
    assert "do not rely on that bound" in text and "did not bear it out" in text
    assert "Its true miss rate" not in text
    assert "Test data: 160 rows" in text and "set anew" not in text


def test_own_folds_leave_a_threshold_no_proof(shell):
    x, y = sample()
    shell.table("d.csv", np.column_stack([x, np.arange(160) % 3]), y)
    config = {"datasets": {"d": {"path": "d.csv", "positive": 1}}}
    config["estimators"] = [{"cv": {"column": "x3"}}, "resubstitution"]
    shell.run(config | {"classifiers": {"logistic": {"threshold": MISS}}})
    (found,) = bounds.check("results", max_miss_rate=0.1, estimator="resubstitution").checks
    assert (found.verdict, found.basis) == ("undecided", "textbook")


def test_an_unmet_rate_is_told_once_of_requirements():
    report = evaluate({"logistic": None, "own": FirstColumn()}, *sample())
    said = bounds.check(report, max_miss_rate=0.02).render()
    assert said.count("`threshold: {max_miss_rate: 0.02}`") == 1
