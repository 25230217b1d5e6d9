import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline

import bounds
from bounds.runner import pool
from bounds.store.reading import read_results

TROUBLE = "tests.troublemakers.Troublemaker"


def config(estimators=("cv",), dataset=None, **classifiers):
    datasets = {"d": {"path": "data.csv", **(dataset or {})}}
    return {"datasets": datasets, "classifiers": classifiers, "estimators": list(estimators)}


def predictions(folder):
    return {
        (each.estimator.name, classifier.name): (
            run.predictions,
            run.probes.packed,
            # Shared work rounds the last bits of a score otherwise.
            run.probes.scores and run.probes.scores.unpack().round(6).tolist(),
            run.chosen,
            run.deploy,
            run.fit,
        )
        for each in read_results(Path(folder)).experiments[0].evaluations
        for classifier, run in zip(each.classifiers, each.runs, strict=True)
    }


@pytest.fixture(autouse=True)
def _data(shell):
    shell.blobs(rows=40)


def test_results_depend_on_neither_jobs_nor_fast_paths_nor_other_classifiers(shell, monkeypatch):
    monkeypatch.setattr(pool, "_PATIENCE", 0)
    forest = {"family": "sklearn.ensemble.RandomForestClassifier", "n_estimators": 2}
    tuned = {"family": "knn", "tune": {"k": [1, 4]}, "inner_folds": 3}
    estimators = [{"cv": {"folds": 4}}, {"bootstrap": {"samples": 3}}]
    grid = config(estimators, knn={"k": [1, 2]}, svm={"C": [1, 9]}, forest=forest, tuned=tuned)
    shell.run(grid, "--jobs", 1, "--output", "one")
    shell.run(grid, "--jobs", 3, "--no-fast-path", "--output", "three")
    shell.run(config(estimators, forest=forest, knn={"k": [2]}), "--output", "alone")
    assert predictions("one") == predictions("three")
    alone = predictions("alone")
    in_grid = {
        (by, "knn[k=2]" if name == "knn" else name): run for (by, name), run in alone.items()
    }
    assert len(in_grid) == 4 and in_grid.items() <= predictions("one").items()


def test_the_seed_changes_the_splits(shell):
    for seed in (0, 1):
        shell.run(config(knn=None), "--set", f"seed={seed}", "--output", seed)
    assert predictions("0") != predictions("1")


def test_a_second_run_refits_only_what_changed(shell):
    assert bounds.run(config(knn={"k": [1, 3]})).fitted == 2
    assert bounds.run(config(knn={"k": [1, 3]}) | {"confidence": 0.9}).fitted == 0
    assert bounds.run(config(renamed={"family": "knn", "k": [3, 5]})).fitted == 1
    assert [row["classifier"] for row in shell.report()["estimates"]] == [
        "renamed[k=3]",
        "renamed[k=5]",
    ]


def test_edited_data_are_refitted_and_nothing_stale_is_reported(shell):
    shell.run(config(knn=None))
    shell.blobs(rows=40, gap=50)
    assert "1 fitted" in shell.run(config(knn=None)).stderr
    assert [row["error"] for row in shell.report()["estimates"]] == [0]


def test_an_edited_test_file_refits_only_the_run_that_uses_it(shell):
    both = config(["cv", "test"], {"test": shell.blobs("test.csv", seed=1)}, knn=None)
    bounds.run(both)
    shell.blobs("test.csv", seed=2)
    assert bounds.run(both).fitted == 1


def test_one_fit_in_twenty_that_raises_fails_its_run_alone(shell):
    shell.table("data.csv", range(20), ["a", "b"] * 10)
    bad = {"family": TROUBLE, "trouble": "raise", "without": 13, "scale": "none"}
    assert "this fit cannot go on" in shell.run(config(["loo"], bad=bad, knn=None), exit=3).stderr
    report = shell.report()
    assert [row["classifier"] for row in report["estimates"]] == ["knn"]
    assert [(f["classifier"], f["message"]) for f in report["failures"]] == [
        ("bad", "ValueError: this fit cannot go on")
    ]
    assert "this fit cannot go on" in shell("report").stdout


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        ("crash", "exit code 7"),
        ("killed", "memory"),
        ("memory", "MemoryError"),
        ("nonsense", "no class"),
        ("hang", "timeout of 0.5 seconds"),
    ],
)
def test_whatever_a_fit_does_the_other_runs_are_stored(shell, trouble, words):
    grid = config(["holdout"], bad={"family": TROUBLE, "trouble": trouble}, knn=None)
    shell.run(grid | ({"timeout": 0.5} if trouble == "hang" else {}), exit=3)
    report = shell.report()
    assert [row["classifier"] for row in report["estimates"]] == ["knn"]
    assert words in report["failures"][0]["message"]


def test_the_timeout_is_on_a_whole_run_not_on_each_fit(shell):
    shell.run(config(["loo"], slow={"family": TROUBLE, "seconds": 0.1}) | {"timeout": 0.3}, exit=3)


def test_a_worker_that_dies_once_costs_nothing(shell):
    shell.run(config(c={"family": TROUBLE, "trouble": "killed", "once": "died"}))
    assert Path("died").exists()


def test_a_failed_run_is_tried_again(shell):
    grid = config(["resubstitution"], c={"family": TROUBLE, "trouble": "raise", "once": "raised"})
    shell.run(grid, exit=3)
    shell.run(grid)
    assert shell.report()["failures"] == []


def test_a_repeated_warning_is_counted_and_shown_once(shell):
    shown = shell.run(config(c={"family": TROUBLE, "trouble": "warn"})).stderr
    assert shown.count("not converged") == 1
    assert "11 fits" in shown
    assert [(w["message"], w["fits"]) for w in shell.report()["warnings"]] == [
        ("not converged", 11)
    ]


def test_a_classifier_that_writes_on_its_rows_harms_no_other(shell):
    shell.run(config(svm=None), "--output", "alone")
    shell.run(
        config(c={"family": TROUBLE, "trouble": "scribble"}, svm=None),
        "--jobs",
        1,
        "--output",
        "after",
    )
    assert predictions("alone").items() <= predictions("after").items()


def test_one_long_run_spreads_over_the_workers(shell):
    shell.run(config(c={"family": TROUBLE, "seconds": 0.05, "log": "pids"}), "--jobs", 2)
    assert len(set(Path("pids").read_text().split())) == 2


def test_a_short_job_of_numpy_alone_starts_no_worker(shell, monkeypatch):
    monkeypatch.setattr(pool, "Worker", None)
    monkeypatch.setattr(pool, "_PATIENCE", 60)
    assert bounds.run(config(knn=None, majority=None)).fitted == 2


@pytest.mark.parametrize("stratify", [False, True])
def test_a_rare_class_runs_with_a_warning_and_the_folds_really_used(shell, stratify):
    rng = np.random.default_rng(0)
    shell.table("data.csv", rng.normal(size=(63, 2)), ["ok"] * 60 + ["flaw"] * 3)
    shell.run(config([{"cv": {"stratify": stratify}}], svm=None))
    report = shell.report()
    assert any("'flaw'" in w["message"] and "3 rows" in w["message"] for w in report["warnings"])
    assert report["estimates"][0]["folds"] == 10


def test_a_training_part_with_one_class_predicts_that_class(shell):
    shell.table("data.csv", np.linspace(0, 1, 12), ["ok"] * 11 + ["flaw"])
    assert "one class" in shell.run(config(["loo"], svm=None)).stderr
    assert shell.report()["estimates"][0]["errors"] == 1


def test_nothing_is_learned_outside_the_training_part(shell):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(60, 500)), rng.permutation(60) % 2
    classifiers = {
        "selecting": make_pipeline(SelectKBest(k=10), RidgeClassifier()),
        "tuned": {
            "family": "knn",
            "tune": {"features": [[j] for j in range(1, 41)], "inner_folds": 3},
        },
    }
    noise = {"datasets": {"d": {"data": x, "target": y}}, "classifiers": classifiers}
    estimates = bounds.report(bounds.run(noise | {"estimators": [{"cv": {"folds": 5}}]})).estimates
    assert [each.low < 0.5 < each.high and each.error > 0.35 for each in estimates] == [True, True]


def test_tuning_says_what_to_deploy_and_how_stable_that_is(shell):
    shell.blobs(rows=60, gap=1)
    shell.run(config(c={"family": "knn", "tune": {"k": [1, 3, 9, 15]}}))
    (tuning,) = shell.report()["tuning"]
    assert len(tuning["choices"]) > 1
    assert sum(each["splits"] for each in tuning["choices"]) == 10
    shown = " ".join(shell("report").stdout.split())
    assert f"Deploy c with k={tuning['deploy']['k']}" in shown
    assert f"{tuning['agreeing']} of 10 splits" in shown


def test_a_tuned_threshold_follows_the_costs(shell):
    shell.blobs(rows=200, gap=1.5)
    stakes = {"positive": "bad", "metric": "cost", "costs": {"miss": 9, "false_alarm": 1}}
    lda = {
        "family": "sklearn.discriminant_analysis.LinearDiscriminantAnalysis",
        "threshold": "tune",
    }
    shell.run(config(["holdout"], stakes, c=lda))
    # With true probabilities the best threshold is 1 / (1 + 9).
    assert 0.03 <= shell.report()["tuning"][0]["deploy"]["threshold"] <= 0.25


def test_size_counts_the_numbers_of_the_fit_on_all_rows(shell):
    shell.run(
        config(["holdout"], knn={"scale": "none"}, mlp={"hidden": 3}, svm={"kernel": "linear"})
    )
    sizes = {
        run["classifier"]: (run["cost"]["numbers"], run["cost"]["bytes"] // 8)
        for run in (json.loads(f.read_text()) for f in Path("results/config/runs").iterdir())
    }
    # Each feature has a fill value, and where it is scaled also a centre and a spread.
    assert sizes == {
        "knn": (40 * 3 + 2,) * 2,
        "mlp": (2 * 3 + 3 + 3 + 1 + 6,) * 2,
        "svm": (3 + 6,) * 2,
    }


@pytest.mark.parametrize("together", ["merged", "side by side"])
def test_shards_copied_together_report_as_one(shell, together):
    grid = config(["cv", "holdout"], knn={"k": [1, 3]}, majority=None)
    shell.run(grid, "--output", "whole")
    for shard in (1, 2, 3):
        shell.run(grid, "--shard", f"{shard}/3", "--output", f"parts/{shard}")
        assert len(list(Path(f"parts/{shard}/runs").iterdir())) == 2
    assert not shell.report(folder="parts/1")["complete"]
    if together == "merged":
        for shard in (1, 2, 3):
            shutil.copytree(f"parts/{shard}", "merged", dirs_exist_ok=True)
    found, whole = (
        shell.report(folder="merged" if together == "merged" else "parts"),
        shell.report(folder="whole"),
    )
    assert found["complete"]
    assert (found["estimates"], found["comparisons"]) == (whole["estimates"], whole["comparisons"])


@pytest.mark.parametrize("shard", ["0/3", "4/3", "x"])
def test_a_bad_shard_is_refused(shell, shard):
    assert "I/N" in shell.run(config(knn=None), "--shard", shard, exit=2).stderr
