"""The tolerance, the part that checks play, and folders from before either."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from msgspec import structs

import bounds
from benchmarks import gate
from bounds.inference.findings.gathered import findings
from bounds.inference.options import Options
from bounds.inference.selection import Selection
from bounds.metrics.balanced_error import BalancedError
from bounds.metrics.cost import CostPerRow
from bounds.metrics.error import Error
from bounds.metrics.metric import Costs
from bounds.render.reasons import worded
from bounds.store.records import Cost

Y = np.arange(1000) < 200
CONFIG = """
datasets: {d: {path: data.csv, positive: bad}}
classifiers: {knn: {family: knn, k: 5}, line: {family: logistic}}
estimators: [cv: {folds: 5}]
"""


def found(*mistakes, y=Y, metric=Error(1), **keys):  # noqa: B008
    """Of classifiers with so many (misses, false alarms) on a test set. Later ones are smaller."""
    rows = np.arange(len(y))
    predicted = [y ^ ((rows < misses) | (rows[::-1] < alarms)) for misses, alarms in mistakes]
    results = gate.stored(y * 1, predicted, metric=metric)
    [experiment] = results.experiments
    [evaluation] = experiment.evaluations
    runs = [
        structs.replace(run, cost=Cost(numbers=1, bytes=100 - at, latency_ms=1.0))
        for at, run in enumerate(evaluation.runs)
    ]
    experiment = replace(
        experiment,
        manifest=structs.replace(experiment.manifest, **keys),
        evaluations=(replace(evaluation, runs=tuple(runs)),),
    )
    return findings(replace(results, experiments=(experiment,)), Options(), Selection()).datasets[0]


def advice(*mistakes, **keys):
    return found(*mistakes, **keys).recommendation


def test_the_smallest_within_one_standard_error_is_recommended():
    chosen = advice((20, 20), (20, 26), (20, 27))
    assert chosen.tolerance == pytest.approx(np.sqrt(0.04 * 0.96 / 1000))
    assert (chosen.classifier, chosen.best, chosen.within_tolerance) == ("c1", "c0", ["c0", "c1"])
    assert "smallest within 0.6 points of the best estimate" in worded(chosen.reason)


def test_with_few_rows_the_tolerance_stops_at_two_points():
    few, mistakes = np.arange(100) < 50, [(5, 5), (5, 7), (5, 8)]
    assert advice(*mistakes, y=few).classifier == "c1"
    assert advice(*mistakes, y=few, rule=1).classifier == "c2"
    by_tolerance = [advice(*mistakes, y=few, tolerance=each).classifier for each in (0.0, 0.03)]
    assert by_tolerance == ["c0", "c2"]


@pytest.mark.parametrize(
    ("metric", "weights"),
    [(BalancedError(1), (0.5, 0.5)), (CostPerRow(1, Costs(10, 2), 0.1), (1, 1.8))],
)
def test_a_weighted_metric_has_the_standard_error_of_its_classes(metric, weights):
    variance = np.square(weights) @ [0.1 * 0.9 / 200, 0.05 * 0.95 / 800]
    assert advice((20, 40), (30, 40), metric=metric).tolerance == pytest.approx(variance**0.5)


def test_one_that_fails_a_check_is_never_recommended_and_a_pass_goes_first():
    fails, undecided, passes, checks = (40, 0), (18, 40), (5, 90), [{"max_miss_rate": 0.1}]
    assert advice(passes, undecided, fails).classifier == "c2"
    chosen = advice(passes, undecided, fails, checks=checks)
    assert (chosen.classifier, chosen.passes_checks, chosen.fails_checks) == ("c0", ["c0"], ["c2"])
    assert advice(undecided, fails, checks=checks).classifier == "c0"
    nothing = advice(fails, checks=checks)
    assert nothing.classifier is None
    assert "fail a check" in worded(nothing.reason)


def test_a_pass_that_helps_to_choose_pays_a_look_for_each_candidate():
    # 12 misses of 200 prove 10% at 95% (p = 0.032), and not at 97.5%.
    both = found((12, 60), (18, 20), checks=[{"max_miss_rate": 0.1}])
    assert [each.verdict for each in both.checks] == ["proven", "undecided"]
    assert (both.recommendation.classifier, both.recommendation.passes_checks) == ("c1", [])
    named = [{"max_miss_rate": 0.1, "classifier": "c0"}]
    assert advice((12, 60), (18, 20), checks=named).classifier == "c0"


def test_the_recommendation_knows_no_failure_that_the_verdicts_do_not_show():
    # 28 misses of 200 disprove 10% at 95% (p = 0.043), and not at 97.5%.
    both = found((18, 60), (28, 0), checks=[{"max_miss_rate": 0.1}])
    assert [each.verdict for each in both.checks] == ["undecided"] * 2
    assert both.recommendation.fails_checks == []


def test_an_unnamed_classifier_is_undecided_and_a_baseline_plays_no_part():
    checks = [{"max_miss_rate": 0.1, "classifier": "c1"}, {"baseline": "nowhere"}]
    assert advice((50, 0), (40, 0), checks=checks).classifier == "c0"
    assert advice((50, 0), (5, 90), checks=checks).classifier == "c1"


def test_a_gate_on_a_rare_class_need_not_beat_the_majority_in_plain_error():
    rare, checks = np.arange(1000) < 60, [{"max_miss_rate": 0.1, "max_false_alarm_rate": 0.15}]
    assert advice((0, 90), y=rare).classifier is None
    assert advice((0, 90), y=rare, checks=checks).classifier == "c0"
    assert advice((0, 940), y=rare, checks=[{"max_miss_rate": 0.1}]).classifier is None


def test_the_report_opens_with_the_verdicts_of_check(shell):
    shell.blobs(rows=400, gap=2)
    shell.run(CONFIG + "checks: [{max_error: 0.4}, {max_error: 0.0001, classifier: line}]")
    lines = [line for line in shell("report").stdout.splitlines() if line]
    assert lines[2].startswith("Checks: 2 proven, 1 disproven")
    assert lines[3].startswith("PASS knn error <= 40%")
    assert any(line.startswith("Use knn.") for line in lines)
    judged = json.loads(shell("check", "--format", "json", exit=1).stdout)
    assert shell.report()["checks"] == judged["checks"]
    assert "Fitted knn, the recommended" in shell("predict", "results", "data.csv").stderr

    runs = json.loads(Path("results/config/manifest.json").read_text())["datasets"][0]
    Path(f"results/config/runs/{runs['estimators'][0]['runs']['line']}.json").unlink()
    assert "proven" not in {each["verdict"] for each in shell.report()["checks"]}


def test_a_folder_of_the_first_rule_keeps_its_choice_until_run_says_that_it_changed(shell):
    shell.blobs(rows=100, gap=3)
    config = CONFIG + "checks: [{max_error: 0.4, classifier: knn}]"
    shell.run(config)
    path = Path("results/config/manifest.json")
    manifest = json.loads(path.read_text())
    del manifest["rule"]
    path.write_text(json.dumps(manifest))
    shell.run(config, "--dry-run")
    assert bounds.report().recommendations[0].classifier == "line"
    assert "has changed from line to knn" in " ".join(shell.run(config).stderr.split())
    assert bounds.report().recommendations[0].classifier == "knn"
    assert "changed" not in shell.run(config).stderr


def test_under_sampling_by_class_the_first_figure_shows_the_metric_that_decides(shell):
    shell.blobs(rows=100, gap=3)
    shell.run(CONFIG + "sampling: by_class")
    page = bounds.report().render("html")
    assert "balanced error, with 95% interval" in page[: page.index("</svg>")]


@pytest.fixture(scope="module")
def rare_defects():
    rng = np.random.default_rng(0)
    bad = np.arange(400) < 40
    return rng.normal(size=(400, 2)) + bad[:, None] * 1.2, np.where(bad, "bad", "good")


def evaluated(data, classifiers, **keys):
    models = {name: {"family": "logistic", **own} for name, own in classifiers.items()}
    return bounds.evaluate(
        models, *data, positive="bad", estimators=[{"cv": {"folds": 5, "repeats": 5}}], **keys
    )


def test_a_threshold_that_meets_a_check_goes_before_a_classifier_that_is_undecided(rare_defects):
    classifiers = {
        "cut": {"threshold": {"max_miss_rate": 0.1}},
        "even": {"class_weight": "balanced"},
    }
    report = evaluated(rare_defects, classifiers, checks=[{"max_miss_rate": 0.075}])
    [chosen] = report.recommendations
    assert (chosen.classifier, chosen.best, chosen.passes_checks) == ("cut", "even", [])
    assert "Use cut. Its true miss rate is at most 7.2%" in repr(report)


def test_a_band_that_refers_many_rows_still_beats_guessing(rare_defects):
    limits = {"max_miss_rate": 0.1, "max_false_alarm_rate": 0.02}
    report = evaluated(rare_defects, {"band": {"threshold": limits}})
    assert report.estimates[0].error > 0.4
    assert report.recommendations[0].classifier == "band"
    assert "run again" not in (report.recommendations[0].note or "")


@pytest.mark.parametrize(("apart", "beats"), [(0.0, False), (2.2, True)])
def test_an_auc_beats_guessing_just_when_its_interval_lies_above_a_half(apart, beats):
    rng, groups = np.random.default_rng(3), np.arange(150) // 3
    y = np.where(groups % 3 == 0, "bad", "good")
    x = rng.normal(size=(150, 2)) + apart * (y == "bad")[:, None] * [1, 0]
    report = evaluated((x, y), {"a": {}, "b": {"C": 0.1}}, groups=groups, metric="auc")
    [chosen] = report.recommendations
    assert (chosen.guess_value, chosen.low > 0.5) == (0.5, beats)
    assert (chosen.classifier is not None) == beats
