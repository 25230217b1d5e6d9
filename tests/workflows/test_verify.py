import json
from pathlib import Path

import numpy as np
import pytest

CLASSIFIERS = {
    "scm": {"family": "scm", "tune": {"max_balls": [1, 2]}, "select": "bound"},
    "margin_scm": {"family": "margin_scm", "max_balls": 2},
    "tree": {"family": "tree", "max_depth": 1},
    "condensed_nn": {"family": "condensed_nn"},
    "svm": {"family": "svm", "kernel": "linear", "certify": True},
    "picked": {"family": "pick_to_learn", "base": {"family": "knn", "k": 1}},
}


def run(shell, **classifiers):
    """Run on rows with a missing cell and a text column; the first run's file."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=30)
    x = np.column_stack([(rng.normal(size=30) + 2 * y).round(3), rng.choice(["a", "b"], 30)])
    x[3, 0] = ""
    datasets = {"d": {"path": shell.table("data.csv", x, y)}}
    config = {"datasets": datasets, "classifiers": classifiers, "estimators": ["resubstitution"]}
    shell.run(config, "--jobs", 1)
    return next(Path("results").rglob("runs/*.json"))


def altered(value):
    """Every way to change one part of a JSON value; of a long list, its first item and its end."""
    if isinstance(value, dict):
        for key in value:
            yield from (value | {key: other} for other in altered(value[key]))
    elif isinstance(value, list) and value:
        yield value[:-1]
        yield from ([other, *value[1:]] for other in altered(value[0]))
    elif isinstance(value, list):
        yield [0]
    else:
        yield "vc" if isinstance(value, str) else value - 1 if value >= 1 else value + 1


def test_untouched_certificates_verify_with_the_bounds_of_the_report(shell):
    run(shell, **CLASSIFIERS, plain={"family": "svm"}, knn={"family": "knn"})
    text = shell("verify", "results").stdout
    assert "6 certificates: 6 verified" in text
    for row in shell.report()["bounds"]:
        assert not row["headline"] or f"{row['upper']:.1%}" in text


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_altering_any_part_of_a_certificate_exits_1(shell, name):
    file = run(shell, one=CLASSIFIERS[name])
    stored = json.loads(file.read_text())
    forgeries = [*altered(stored["certificate"]), None, {}]
    assert len(forgeries) >= 10
    for certificate in forgeries:
        file.write_text(json.dumps(stored | {"certificate": certificate}))
        assert "1 altered" in shell("verify", "results", exit=1).stdout


@pytest.mark.parametrize("key", ["predictions", "chosen"])
def test_altered_predictions_or_settings_exit_1(shell, key):
    file = run(shell, one=CLASSIFIERS["scm"])
    stored = json.loads(file.read_text())
    values = stored[key][0] if key == "predictions" else stored[key]
    values[0] = 1 - values[0]
    file.write_text(json.dumps(stored))
    assert file.name in "".join(shell("verify", "results", exit=1).stdout.split())


def test_a_certificate_that_is_consistent_but_not_what_fitting_finds_exits_1(shell):
    short = json.loads(run(shell, one=CLASSIFIERS["picked"] | {"max_picks": 1}).read_text())
    Path("results").rename("earlier")
    file = run(shell, one=CLASSIFIERS["picked"])
    swapped = {key: short[key] for key in ("certificate", "predictions")}
    file.write_text(json.dumps(json.loads(file.read_text()) | swapped))
    assert "fitted afresh" in shell("verify", "results", exit=1).stdout


def test_a_forged_tree_whose_branch_leads_back_to_its_root_exits_1(shell):
    file = run(shell, one=CLASSIFIERS["tree"])
    stored = json.loads(file.read_text())
    message = stored["certificate"]["compression"]["message"]
    del message["features"][-1], message["classes"][-1]
    file.write_text(json.dumps(stored | {"versions": {"numpy": "0.1"}}))
    text = " ".join(shell("verify", "results", exit=1).stdout.split())
    assert "fitted with numpy 0.1" in text


def test_a_certificate_of_a_classifier_that_cannot_be_fitted_exits_3(shell):
    file = run(shell, one=CLASSIFIERS["picked"])
    manifest = next(path for path in file.parents[1].glob("*.json"))
    stored = json.loads(manifest.read_text())
    base = {"family": "sklearn.naive_bayes.MultinomialNB"}  # it refuses negative numbers
    stored["config"]["classifiers"]["one"]["base"] = base
    manifest.write_text(json.dumps(stored))
    assert "cannot be fitted again" in shell("verify", "results", exit=3).stdout


def test_a_certificate_given_to_a_classifier_that_has_none_exits_1(shell):
    file = run(shell, one={"family": "knn"})
    forged = {"rows": 30, "preferent_size": 0, "headline": ["preferent"]}
    file.write_text(json.dumps(json.loads(file.read_text()) | {"certificate": forged}))
    shell("verify", "results", exit=1)


def test_edited_data_exit_1_and_missing_data_or_runs_exit_2(shell):
    file, data = run(shell, one=CLASSIFIERS["tree"]), Path("data.csv")
    data.write_text(data.read_text() + "1,a,0\n")
    assert "has changed" in shell("verify", "results", exit=1).stdout
    data.unlink()
    assert "data.csv" in shell("verify", "results", exit=2).stdout
    file.unlink()
    assert "1 unchecked" in shell("verify", "results", exit=2).stdout


def test_a_folder_without_certificates_is_not_called_verified(shell):
    run(shell, one={"family": "svm"})
    assert "no certificate" in shell("verify", "results", exit=2).stderr
