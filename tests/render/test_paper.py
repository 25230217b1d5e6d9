import re
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve, roc_curve

import bounds
from bounds.families.table import FAMILIES
from bounds.inference.methods.table import DIFFERENCES, INTERVALS, TESTS
from bounds.inference.selection import Selection
from bounds.render.references import REFERENCES
from bounds.stats import score_curves
from bounds.store.reading import read_results
from bounds.workflows.report import judge
from bounds.workflows.report.paper import figures

BAYES = "sklearn.naive_bayes.GaussianNB"
CASES = {
    "folds": ({"subgroups": ["site"], "drop": ["who"]}, {"cv": {"folds": 5, "repeats": 2}}),
    "groups": ({"group": "who", "drop": [], "metric": "auc"}, {"cv": {"folds": 4}}),
    "priced": ({"sampling": "by_class", "prevalence": 0.05}, "holdout"),
    "enriched": ({"sampling": "by_class"}, "holdout"),
    "three": ({"target": "kind", "positive": None, "drop": ["who", "ill"]}, "holdout"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("paper"), np.random.default_rng(5)
    kind = np.arange(150) // 3 % 3
    x = rng.normal(size=(150, 2)) + 1.6 * np.eye(3, 2)[kind]
    rows = [
        f"{a:.2f},{f'{b:.2f}' * (i % 50 > 0)},p{i // 3},k{k},{'no' if k else 'yes'},s{i % 2}\n"
        for i, ((a, b), k) in enumerate(zip(x, kind, strict=True))
    ]
    (folder / "d.csv").write_text("a,b,who,kind,ill,site\n" + "".join(rows))
    near = {"family": "knn", "tune": {"k": [5, 9]}, "inner_folds": 3}
    classifiers = {"near": near, "bayes": {"family": BAYES}, "svm": None, "majority": None}
    for name, (keys, estimator) in CASES.items():
        data = {"path": str(folder / "d.csv"), "target": "ill", "positive": "yes"}
        data |= {"drop": ["who"]} | keys
        data["drop"] = sorted({*data["drop"], "kind", "site"} - {data["target"]})
        config = {"datasets": {"d": data}, "classifiers": classifiers, "estimators": [estimator]}
        bounds.run(config, output=folder / name, jobs=1, quiet=True)
    return folder


def findings(folder):
    return judge(read_results(folder), Selection()).datasets[0]


def traces(picture):
    return picture.draw.args[1].traces


def area(line):
    return np.diff(line.x) @ (line.y[1:] + line.y[:-1]) / 2


def for_a_paper(folder, **flags):
    text = bounds.report(folder, **flags).render("markdown")
    return text[text.index("## For a paper") : text.index("## Audit")]


def test_curves_of_tied_and_weighted_scores_are_scikit_learns():
    rng = np.random.default_rng(0)
    own, weights = rng.random(80) < 0.4, rng.random(80) + 0.1
    scores = (rng.normal(size=80) + own).round(1)
    x, y, _ = roc_curve(own, scores, sample_weight=weights)
    at = rng.random(200)
    assert np.interp(at, *score_curves.roc(scores, own, weights)) == pytest.approx(
        np.interp(at, x, y)
    )
    precision, recall, _ = precision_recall_curve(own, scores, sample_weight=weights)
    line = score_curves.precision_recall(scores, own, weights)
    assert line.x[1::2] == pytest.approx(recall[-2::-1])
    assert line.y[1::2] == pytest.approx(precision[-2::-1])


def test_the_mean_curve_weighs_each_fold_by_its_pairs():
    rng = np.random.default_rng(1)
    own, split = np.append(rng.random(60) < 0.4, [True] * 4), np.arange(64) // 20
    scores, at = (rng.normal(size=64) + own + 3 * split).round(), rng.random(200)
    folds = [(own[split == k], scores[split == k]) for k in range(3)]  # the last has no pair
    heights = [np.interp(at, *roc_curve(*each)[:2]) for each in folds]
    expected = np.average(heights, axis=0, weights=[y.sum() * (~y).sum() for y, _ in folds])
    line = score_curves.roc(scores, own, np.ones(64), split)
    assert np.interp(at, *line) == pytest.approx(expected)


def test_bins_are_scikit_learns_and_a_row_or_group_counts_once():
    rng = np.random.default_rng(2)
    chances, rows = rng.random(100), np.arange(100)
    own = rng.random(100) < chances
    bins = score_curves.calibration(chances, own, np.ones(100), rows, 5, 0.025)
    observed, predicted = calibration_curve(own, chances, n_bins=5, strategy="quantile")
    limits = [stats.binomtest(round(20 * each), 20).proportion_ci() for each in observed]
    assert np.array(bins) == pytest.approx(np.array([predicted, observed, *np.transpose(limits)]))
    thrice = [np.tile(each, 3) for each in (chances, own, rows)]
    for weight in (1 / 3, 1):  # tested three times; three copies in a group
        again = score_curves.calibration(*thrice[:2], np.full(300, weight), thrice[2], 5, 0.025)
        assert np.array(again) == pytest.approx(np.array(bins))


def test_true_probabilities_look_calibrated_at_their_prevalence_in_an_enriched_sample():
    rng, own = np.random.default_rng(3), np.arange(20_000) < 10_000
    odds = np.exp(2 * (rng.normal(size=20_000) + 2 * own) - 2) / 19
    ones, rows = np.ones(20_000), np.arange(20_000)
    bins = score_curves.calibration(odds / (1 + odds), own, ones, rows, 10, 0.0005, tilt=1 / 19)
    assert np.all((bins.low < bins.predicted) & (bins.predicted < bins.high))


@pytest.mark.parametrize("case", ["folds", "groups", "priced"])
def test_areas_and_operating_points_are_those_of_the_report(folder, case):
    found = findings(folder / case)
    rows = {(e.classifier, e.metric): [e.value, e.low, e.high] for e in found.metrics}
    for draw, metric in ((figures.roc, "auc"), (figures.pr, "average_precision")):
        shown = {each.name: each for each in traces(*draw(found))}
        assert [name for name, each in shown.items() if each.line is None] == ["majority"]
        for name in ("near", "bayes", "svm"):
            assert area(shown[name].line) == pytest.approx(rows[name, metric][0])
            x, y = (side.ravel() for side in shown[name].marks)
            hits = 1 - np.array(rows[name, "miss_rate"])[[0, 2, 1]]
            alarms = np.array(rows[name, "false_alarm_rate"])[[0, 2, 1]]
            expected = [*alarms, *hits] if metric == "auc" else [*hits, *rows[name, "ppv"]]
            assert [*x, *y] == pytest.approx(expected)


def test_a_classifier_that_refers_has_a_point_on_its_curve_for_each_threshold(folder):
    limits = {"max_miss_rate": 0.15, "max_false_alarm_rate": 0.15}
    data = {"path": str(folder / "d.csv"), "target": "ill", "positive": "yes"}
    config = {"datasets": {"d": data | {"drop": ["who", "kind"]}}, "estimators": ["holdout"]}
    config["classifiers"] = {"logistic": {"threshold": limits}}
    bounds.run(config, output=folder / "refers", jobs=1, quiet=True)
    (trace,) = traces(*figures.roc(findings(folder / "refers")))
    points = set(zip(trace.marks.x[0].round(6), trace.marks.y[0].round(6), strict=True))
    assert len(points) == 2
    for x, y in points:
        heights = trace.line.y[np.isclose(trace.line.x, x, atol=1e-5)]
        assert heights.min() - 1e-5 <= y <= heights.max() + 1e-5
    text = for_a_paper(folder / "refers")
    assert "| Miss rate |" in text and "| Sensitivity |" in text and "Tong X" in text


def test_predictions_from_elsewhere_claim_no_fitting(shell):
    rows = (f"{'ny'[i % 2]},{i % 7 + 3 * (i % 2) + 2}\n" for i in range(60))
    Path("p.csv").write_text("truth,marker\n" + "".join(rows))
    scored = bounds.score(
        "p.csv", truth="truth", positive="y", classifier="marker", overrides="metric=auc"
    )
    text = for_a_paper(scored.folder)
    assert "the given classifier" in text and not re.search("fitted|reprocessing", text)
    assert "marker gives every row one class" in text


def test_a_pipelines_steps_and_a_random_search_are_spelled_out(folder):
    steps = {"fit": {"class": BAYES, "var_smoothing": 0.1}}
    tune = {"fit__var_smoothing": [0.3, 0.2, 0.1], "scale": ["range", "none"]}
    chain = {"family": "pipeline", "steps": steps, "tune": tune, "trials": 5, "inner_folds": 2}
    data = {"path": str(folder / "d.csv"), "target": "ill", "drop": ["who", "kind", "site"]}
    config = {"datasets": {"d": data}, "classifiers": {"p": chain}, "estimators": ["holdout"]}
    text = for_a_paper(bounds.run(config, output=folder / "chain", jobs=1, quiet=True).folder)
    assert f"fit = {BAYES}(var_smoothing = tuned)" in text
    assert "among 5 randomly drawn combinations of" in text and "(0.1, 0.2 and 0.3)" in text


def test_the_areas_of_three_classes_average_to_the_reported_one(folder):
    found = findings(folder / "three")
    rows = {e.metric: e for e in found.metrics if e.classifier == found.recommendation.classifier}
    for draw, metric in ((figures.roc, "auc"), (figures.pr, "average_precision")):
        shown = traces(*draw(found))
        assert [each.name for each in shown] == ["k0", "k1", "k2"]
        assert np.mean([area(each.line) for each in shown]) == pytest.approx(rows[metric].value)


def test_only_probabilities_are_calibrated_and_the_caption_gives_the_basis(shell, folder):
    (picture,) = figures.calibration(findings(folder / "folds"))
    assert {each.name for each in traces(picture)} == {"near", "bayes"}
    assert "approximate" in picture.caption
    assert "approximate" in figures.calibration(findings(folder / "priced"))[0].caption
    assert "guaranteed" in figures.calibration(findings(folder / "three"))[0].caption
    flags = "--figure", "calibration", "-o", "a.svg"
    assert (
        "decision values"
        in shell("plot", folder / "folds", "--classifier", "svm", *flags, exit=2).stderr
    )


def test_what_depends_on_chosen_class_shares_is_withdrawn(shell, folder):
    found, text = findings(folder / "enriched"), for_a_paper(folder / "enriched")
    assert figures.roc(found) and not figures.pr(found) and not figures.calibration(found)
    rows = re.findall(r"^\| (\w[^|]*) \|", text, re.M)
    assert rows == ["Balanced error rate", "Sensitivity", "Specificity", "AUC"]
    refused = shell("plot", folder / "enriched", "--figure", "pr", "-o", "a.svg", exit=2)
    assert "`prevalence`" in refused.stderr


def test_a_figure_fills_one_column_and_long_names_stay_inside(thirty):
    figure = figures.pr(findings(thirty))[0].draw()
    figure.draw_without_rendering()
    box = figure.get_tightbbox()
    assert figure.get_figwidth() == 3.4 and box.x0 >= 0 and box.x1 <= 3.4


def test_the_table_has_the_reports_numbers_in_a_journals_words(folder):
    report, text = bounds.report(folder / "groups"), for_a_paper(folder / "groups")
    head, _, *lines = (line.split(" | ") for line in text.splitlines() if line.startswith("|"))
    table = {line[0][2:]: dict(zip(head, line, strict=True))["bayes"] for line in lines}
    own = {each.metric: each for each in report.metrics if each.classifier == "bayes"}
    auc, missed = own["auc"], own["miss_rate"]
    assert next(iter(table)) == "AUC"
    star = "\\*" * (auc.basis == "textbook")
    assert table["AUC"] == f"{auc.value:.3f} ({auc.low:.3f} to {auc.high:.3f}){star}"
    assert table["Sensitivity"].startswith(
        f"{1 - missed.value:.1%} ({100 - 100 * missed.high:.1f} to {100 - 100 * missed.low:.1f})"
    )


def test_subgroups_are_given_by_sensitivity(folder):
    report, text = bounds.report(folder / "folds"), for_a_paper(folder / "folds")
    name = report.recommendations[0].classifier
    for each in report.subgroups:
        if (each.classifier, each.metric) == (name, "miss_rate"):
            line = re.search(rf"site: {each.level} \({each.positives}/75\).*", text)[0]
            assert f"{1 - each.value:.1%} ({100 - 100 * each.high:.1f} to" in line
    assert "We found no significant difference by site" in text and "(Zou and Donner, 2008)" in text


def test_the_methods_say_what_was_done_whatever_the_filters(folder):
    text = for_a_paper(folder / "groups", classifier=["bayes", "svm"])
    for fact in (
        "150 observations in 50 groups (99 of class 'no' in 33 groups and 51 of class 'yes' in 17",
        "2 predictors (a and b). A value was missing in 3 observations.",
        "We evaluated 4 classifiers: near (k-nearest neighbours",
        "replaced by the median",
        "For near, we chose k from 5 and 9 by AUC under 3-fold cross-validation",
        "For svm, the threshold was a decision value of 0.",
        "by 4-fold cross-validation. No group, as derived from the variable 'who', was split",
        "fitted on all of these data on new groups",
        "among bayes and svm",
    ):
        assert fact in text
    assert "one-hot" not in text


@pytest.mark.parametrize("case", [*CASES, "six_estimators"])
def test_the_text_has_none_of_our_words_and_lists_what_it_cites(request, folder, case):
    text = for_a_paper(folder / case if case in CASES else request.getfixturevalue(case))
    text, _, sources = text.partition("### References")
    assert not re.findall(
        r"\b(?:rows?|textbook|calibrated|guarded|guess\w*|shipped|None)\b|`", text
    )
    cited = re.findall(r"\(([A-Z][^(), ]+)[^()]*, (\d{4})\)", text)
    assert set(cited) == set(re.findall(r"^(\S+) .*?\((\d{4})\)", sources, re.M)) != set()


@pytest.mark.parametrize(("metric", "pairs"), [("auc", 3), ("brier", 1), ("mcc", 6)])
def test_a_classifier_without_the_needed_scores_costs_no_other_pair_anything(shell, metric, pairs):
    """The majority's MCC is undefined by what it predicted here, so its pairs still count."""
    y = (np.arange(300) % 3 == 0).astype(int)
    x = np.random.default_rng(0).normal(size=(300, 8)) + 0.8 * y[:, None]
    weak = {"family": "logistic", "features": [1], "class_weight": "balanced"}
    models = {"logistic": None, "weak": weak, "svm": None, "majority": None}
    keys = {"metric": metric, "positive": 1, "estimators": [{"cv": {"repeats": 5}}]}
    report = bounds.evaluate(models, x, y, output="kept", jobs=1, **keys)
    least = min((each for each in report.comparisons if each.p is not None), key=lambda e: e.p)
    assert 0 < least.p_adjusted == pytest.approx(pairs * least.p, abs=0)
    assert ("(Holm, 1979)" in report.render("markdown")) == (pairs > 1)
    assert report.recommendations[0].beats_all == (metric == "brier")
    said = " ".join(report.render().split())
    assert ("beat every other classifier that was judged." in said) == (metric == "brier")
    (unnamed,) = bounds.report("kept", classifier=["logistic", "weak"]).recommendations
    assert not unnamed.beats_all


def test_every_method_and_family_has_words_for_a_paper():
    for method in (*INTERVALS.values(), *DIFFERENCES.values(), *TESTS.values()):
        assert method.in_a_paper, method.name
        citations = re.findall(r"(?:\(|; )([^();]+, \d{4})", method.in_a_paper)
        assert set(citations) <= REFERENCES.keys()
    assert all(family.title for family in FAMILIES.values())


def test_the_audit_has_the_dates_the_libraries_and_the_fingerprint_that_ships(folder):
    text = bounds.report(folder / "priced").render("markdown").partition("## Audit")[2]
    days = {str(datetime.now(UTC).date() - timedelta(days)) for days in (0, 1)}
    dates = re.findall(r"(?:Judged on|Fitted on|Fitted from) ([\d-]+)", text)
    assert len(dates) == 2 and set(dates) <= days
    assert f"scikit-learn {version('scikit-learn')}" in text
    shipped = bounds.fit(folder / "priced", classifier="bayes")
    assert re.search(rf"\| bayes[^|]*\| {shipped.fingerprint} \|", text)


def test_intervals_of_folds_that_were_fitted_elsewhere_are_not_said_to_be_of_the_final_fit(
    shell, folder
):
    rows = (f"{'ab'[row % 2]},{'ab'[row % 2 or row % 10 == 0]},{row % 3}\n" for row in range(90))
    Path("p.csv").write_text("truth,model,fold\n" + "".join(rows))
    scored = bounds.score("p.csv", truth="truth", fold="fold")
    final = "performance of the classifier fitted on all of these data on new"
    assert final in for_a_paper(folder / "folds")
    assert "performance of the average classifier fitted on a training" in for_a_paper(scored)
