import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

import bounds
from benchmarks import gate
from bounds.inference.basis import Grounds

KNN = {"knn": {"family": "knn", "k": 3}}


def scored(shell, rows, output="results/p", *more, **wrong):
    """A test set of which every other row is bad, and classifiers that err on the given rows."""
    y = np.arange(rows) % 2
    columns = {"truth": y, **{n: y ^ np.isin(np.arange(rows), list(w)) for n, w in wrong.items()}}
    lines = zip(*(np.array(["good", "bad"])[each] for each in columns.values()), strict=True)
    Path("p.csv").write_text("\n".join(map(",".join, [columns, *lines])) + "\n")
    shell("score", "p.csv", "--truth", "truth", "--positive", "bad", "-o", output, *more)


def fitted(shell, estimators, classifiers=KNN, rows=200, dataset=None, exit=0, **top):
    data = {"path": shell.blobs(rows=rows, gap=6), "positive": "bad", **(dataset or {})}
    config = {"datasets": {"d": data}, "classifiers": classifiers, "estimators": estimators}
    shell.run(config | top, "-j", 1, exit=exit)


def checked(shell, arguments, exit):
    printed = shell("check", *arguments.split(), "--format", "json", exit=exit).stdout
    return json.loads(printed)["checks"]


def refusal(shell, arguments):
    return shell("check", *arguments.split(), exit=2).stderr


@pytest.mark.parametrize(("rows", "errors", "exit"), [(299, 0, 0), (298, 0, 4), (299, 7, 1)])
def test_the_one_sided_bound_decides_not_the_estimate(shell, rows, errors, exit):
    scored(shell, rows, a=range(errors))
    [found] = checked(shell, "--max-error 0.01", exit)
    assert found["high"] == pytest.approx(stats.beta.isf(0.05, errors + 1, rows - errors))
    assert found["basis"] == "guaranteed"


def test_an_undecided_check_asks_for_the_rows_that_plan_does(shell):
    scored(shell, 100, a=range(2))
    result = shell("check", "--max-error", 0.05, exit=4)
    assert result.stdout.count("\n") == 1
    assert "about 234 rows" in result.stdout
    assert "234 test rows" in shell("plan", "--max-error", 0.05, "--expected-error", 0.02).stdout


def test_an_estimate_at_the_limit_still_gets_a_size_and_its_premise(shell):
    scored(shell, 100, a=range(5), b=range(5, 10))
    rate, tie = checked(shell, "--classifier a --max-error 0.05 --better-than b", 4)
    assert rate["assumed"] == pytest.approx(0.05 - np.sqrt(0.05 * 0.95 / 100))
    assert tie["assumed"] == pytest.approx(-np.sqrt(0.1 / 100))
    assert min(rate["rows_needed"], tie["rows_needed"]) > 400


def test_looks_are_paid_for(shell):
    scored(shell, 299, a=[])
    [found] = checked(shell, "--max-error 0.01 --looks 10", 4)
    assert found["rows_needed"] == 528


def test_each_class_is_judged_on_its_own_rows(shell):
    scored(shell, 200, a=range(1, 41, 2))
    miss, alarm = checked(shell, "--max-miss-rate 0.1 --max-false-alarm-rate 0.03", 1)
    assert (miss["verdict"], miss["value"]) == ("disproven", 0.2)
    assert (alarm["verdict"], alarm["high"]) == ("proven", pytest.approx(1 - 0.05**0.01))


def test_every_selected_classifier_must_pass_and_a_disproof_outranks_a_doubt(shell):
    scored(shell, 100, fine=[], near=range(4), poor=range(30))
    for filters, exit in (
        ("fine", 0),
        ("fine --classifier near", 4),
        ("near --classifier poor", 1),
    ):
        checked(shell, f"--max-error 0.05 --classifier {filters}", exit)


def test_a_disproof_allows_for_the_other_claims(shell):
    scored(shell, 100, a=range(10), b=[], c=[])  # the chance of 10 or more at 5% is 2.8%
    checked(shell, "--max-error 0.05 --classifier a", 1)
    checked(shell, "--max-error 0.05", 4)


def test_a_pass_that_a_picked_winner_would_not_get_says_so(shell):
    scored(shell, 60, a=[], b=range(9), c=range(9))
    assert "--looks 3" in checked(shell, "--max-error 0.05 --classifier a", 0)[0]["note"]
    assert checked(shell, "--max-error 0.2 --classifier a", 0)[0]["note"] is None


def test_better_than_is_the_exact_one_sided_sign_test(shell):
    scored(shell, 100, a=[], b=range(5), twin=[])
    assert checked(shell, "--classifier a --better-than b", 0)[0]["p"] == pytest.approx(0.5**5)
    checked(shell, "--classifier b --better-than a", 1)
    checked(shell, "--classifier a --better-than twin", 4)
    assert "itself" in refusal(shell, "--classifier a --better-than a")


def test_no_worse_than_needs_the_whole_limit_inside_the_margin(shell):
    scored(shell, 400, a=range(20), b=range(20), poor=range(60))
    checked(shell, "--classifier a --no-worse-than b --margin 0.02", 0)
    assert (
        checked(shell, "--classifier a --no-worse-than b --margin 0.005", 4)[0]["rows_needed"] > 400
    )
    checked(shell, "--classifier poor --no-worse-than b --margin 0.02", 1)
    assert "--margin" in checked(shell, "--classifier a --no-worse-than b", 4)[0]["note"]


def test_a_baseline_is_paired_only_on_the_same_rows(shell):
    scored(shell, 400, a=range(40))
    scored(shell, 400, "same", a=range(40))
    scored(shell, 300, "other", a=range(30))
    scored(shell, 400, "better", a=[])
    assert checked(shell, "--baseline same --margin 0.02", 4)[0]["paired"] is False
    assert checked(shell, "--baseline same --margin 0.02 --same-rows", 0)[0]["paired"] is True
    [found] = checked(shell, "--baseline other --margin 0.02", 4)
    assert found["paired"] is False
    assert found["high"] == pytest.approx(
        stats.beta.isf(0.025, 41, 360) - stats.beta.ppf(0.025, 30, 271)
    )
    checked(shell, "--baseline better --margin 0.02 --same-rows", 1)
    assert "itself" in refusal(shell, "--baseline results")


def test_a_baseline_pairs_across_other_splits_of_the_same_rows(shell):
    fitted(shell, ["cv"], seed=1)
    shutil.move("results", "old")
    fitted(shell, ["cv"], seed=2)
    assert checked(shell, "--baseline old --margin 0.1 --allow-textbook", 0)[0]["paired"] is True


def test_the_config_fixes_which_estimator_decides(shell):
    fitted(shell, ["resubstitution", "holdout", "cv"])
    arguments = "--max-error 0.2 --allow-textbook"
    assert checked(shell, arguments, 0)[0]["estimator"] == "cv"
    assert "training part" in shell("check", *arguments.split(), "--estimator", "holdout").stdout


def test_the_apparent_error_never_passes_but_a_guaranteed_risk_bound_may(shell):
    fitted(shell, ["resubstitution"], KNN | {"tree": {"family": "tree"}})
    assert "apparent" in refusal(shell, "--max-error 0.9")
    assert "apparent" in refusal(shell, "--max-miss-rate 0.9 --classifier tree")
    [bound] = [b for b in shell.report()["bounds"] if b["headline"]]
    assert checked(shell, "--max-error 0.9 --classifier tree", 0)[0]["high"] == bound["upper"]
    checked(shell, "--max-error 0.001 --classifier tree", 4)


def test_a_textbook_bound_decides_only_if_allowed(shell):
    fitted(shell, ["holdout"], dataset={"time": "x1"})
    assert checked(shell, "--max-error 0.9", 4)[0]["basis"] == "textbook"
    checked(shell, "--max-error 0.9 --allow-textbook", 0)


def test_a_calibrated_bound_decides_and_is_two_sided_where_only_that_is_trusted(shell, monkeypatch):
    fitted(shell, [{"cv": {"repeats": 5}}])
    [usual] = checked(shell, "--max-error 0.2", 0)
    [two_sided] = shell.report()["estimates"]
    assert usual["basis"] == "calibrated"
    assert usual["high"] < two_sided["high"]

    def doubting(losses, method, use, level):
        return Grounds("textbook" if use == "limit" else "calibrated")

    monkeypatch.setattr("bounds.inference.basis.of_method", doubting)
    assert checked(shell, "--max-error 0.2", 0)[0]["high"] == two_sided["high"]


def test_rows_sampled_by_class_allow_only_per_class_checks(shell):
    fitted(shell, ["holdout"], sampling="by_class")
    assert "sampled by class" in refusal(shell, "--max-error 0.5")
    checked(shell, "--max-miss-rate 0.5", 0)


def test_a_failed_run_outranks_a_disproof(shell):
    broken = {"family": "sklearn.naive_bayes.MultinomialNB"}  # refuses negative features
    fitted(shell, ["holdout"], KNN | {"guess": {"family": "majority"}, "nb": broken}, exit=3)
    found = checked(shell, "--max-error 0.2", 3)
    assert [each["verdict"] for each in found] == ["proven", "disproven", "run_failed"]
    checked(shell, "--max-error 0.2 --classifier knn", 0)
    checked(shell, "--classifier knn --better-than nb", 3)


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("{")])
def test_nothing_passes_on_an_incomplete_or_damaged_experiment(shell, damage):
    scored(shell, 100, a=[], b=[1])
    runs = Path("results/p/runs").glob("*.json")
    damage(next(path for path in runs if json.loads(path.read_text())["classifier"] == "b"))
    assert "incomplete" in refusal(shell, "--max-error 0.5 --classifier a")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("", "nothing to check"),
        ("--max-error 5", "fraction"),
        ("--max-error nan", "fraction"),
        ("--max-error 0.5 --looks 0", "count"),
        ("--max-error 0.5 --margin 0.1", "goes with"),
        ("--max-error 0.5 --classifier aa", "Did you mean 'a'"),
        ("--max-error 0.5 --estimator cv", "no estimator"),
        ("--better-than nobody", "no classifier"),
        ("--baseline nowhere", "does not exist"),
    ],
)
def test_a_mistake_never_passes(shell, arguments, advice):
    scored(shell, 100, a=[])
    assert advice in refusal(shell, arguments)


def test_nothing_passes_on_a_run_whose_library_is_now_another_version(shell):
    bayes = {"bayes": {"family": "sklearn.naive_bayes.GaussianNB"}}
    fitted(shell, ["holdout"], KNN | bayes, checks=[{"max_error": 0.2, "classifier": "bayes"}])
    checked(shell, "", 0)
    for path in Path("results").rglob("*.json"):
        if code := (record := json.loads(path.read_text())).get("code"):
            code["libraries"]["scikit-learn"] = "0.1"
            path.write_text(json.dumps(record))
    assert "scikit-learn was 0.1 and is now" in refusal(shell, "")
    assert [each["verdict"] for each in shell.report()["checks"]] == ["undecided"]
    checked(shell, "--max-error 0.2 --classifier knn", 0)


def test_a_config_holds_the_same_checks_as_the_flags(shell):
    classifiers = KNN | {"guess": {"family": "majority"}}
    checks = [{"max_error": 0.2, "classifier": "knn"}, {"better_than": "guess", "looks": 2}]
    fitted(shell, ["holdout"], classifiers, checks=checks)
    first, second = checked(shell, "", 0)
    assert [first] == [
        each | {"low": first["low"]}
        for each in checked(shell, "--max-error 0.2 --classifier knn", 0)
    ]
    assert (second["against"], second["looks"]) == ("guess", 2)
    assert "nothing to check" in refusal(shell, "--classifier guess")
    checked(shell, "--max-error 0.001 --classifier knn", 4)  # flags replace them


@pytest.mark.parametrize("metric", ["auc", "accuracy"])
def test_a_report_by_another_metric_drops_no_check_of_the_config(shell, metric):
    checks = [
        {"max_error": 0.9},
        {"max_error": 0.2, "classifier": "guess", "no_worse_than": "knn"},
        {"classifier": "knn", "no_worse_than": "guess", "metric": "error"},
    ]
    fitted(shell, ["holdout"], KNN | {"guess": {"family": "majority"}}, checks=checks, margin=0.1)
    report, expected = bounds.report(metric=metric), checked(shell, "", 1)
    assert bounds.check(report).to_dict()["checks"] == expected
    assert [each.verdict for each in report.checks] == [each["verdict"] for each in expected]


def test_a_baseline_in_a_config_starts_at_the_config(shell, monkeypatch):
    fitted(shell, ["holdout"], checks=[{"baseline": "released", "margin": 0.1}])
    shutil.copytree("results", "released")
    monkeypatch.chdir("results")
    checked(shell, "config", 0)


def test_a_config_check_that_requires_nothing_is_refused_before_fitting(shell):
    fitted(shell, ["holdout"], checks=[{"classifier": "knn"}], exit=2)
    assert not Path("results").exists()


def test_junit_counts_an_undecided_check_as_a_failure(shell):
    scored(shell, 100, **{"<a&b>": [], "near": range(4), "poor": range(30)})
    result = shell("check", "--max-error", 0.05, "-o", "junit.xml", exit=1)
    suite = ElementTree.parse("junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    assert [each.get("type") for each in suite.iter("failure")] == ["undecided", "disproven"]
    assert suite[0].get("name").startswith("<a&b> error")
    assert "FAIL" in result.stderr


QUICK = (
    "299 test",
    "one over",
    ", --looks",
    "--better-than",
    "gap 0.5",
    "10 classifiers",
    "shortfall",
)


@pytest.mark.parametrize(
    "case", [c for c in gate.cases() if any(w in c.name for w in QUICK)], ids=lambda c: c.name
)
def test_a_wrong_verdict_is_no_commoner_than_the_level(case):
    # Each recommendation is a whole report, and each `cv` a whole run.
    trials = 20 if "cv," in case.name else 40 if case.name.startswith("recommend") else 100
    assert stats.binom.sf(gate.wrong(case, trials) - 1, trials, 0.05) > 0.01


def test_the_simulation_under_cv_can_pass():
    assert gate.passes_under_cv(np.random.default_rng(0), rows=300, gap=3, room=0.1)


def test_the_simulation_sees_a_winner_that_is_not_paid_for():
    [case] = [each for each in gate.cases() if each.name == "pass: best of 10, undeclared"]
    assert gate.wrong(case, 100) > 15
