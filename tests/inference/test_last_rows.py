"""The fit on all rows may be better or worse than the tested ones, where probes show little."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder

import bounds
from bounds.estimators.cv import CrossValidation
from bounds.estimators.split import Sample
from bounds.inference.level import Level
from bounds.inference.losses import Losses
from bounds.inference.refits import FIXED, Probed
from bounds.inference.statements import differences, intervals
from bounds.inference.trials import Outline, Trials
from bounds.metrics.metric import Stakes
from bounds.metrics.table import metric_for
from tests.inference.test_measured import PROBES, A, B, losses_of, trials_of

FLAWLESS = Probed(truth=PROBES, by_fits=np.tile(PROBES, (10, 1)), by_shipped=PROBES)


def probes_erring(share):
    """Every fit is wrong on the same probes."""
    said = np.where(np.arange(400) < 400 * share, 1 - PROBES, PROBES)
    return Probed(truth=PROBES, by_fits=np.tile(said, (10, 1)), by_shipped=said)


@pytest.mark.parametrize(("usual", "truth"), [(True, 0.4), (False, 0.2)])
def test_a_row_s_usual_outcome_is_taken_for_that_of_the_fit_on_all_rows(usual, truth):
    """A fifth of the rows are always wrong. Another fifth turn in the fits that lack a partner."""
    trials = trials_of(20_000)
    turned = np.random.default_rng(0).random(len(trials.row)) < 0.1
    wrong = (trials.row % 5 == 0) | ((trials.row % 5 == 1) & (usual ^ turned))
    losses = losses_of(trials, wrong, 0 * wrong, probes=[probes_erring(truth), FLAWLESS])
    skew = 0.2 * 0.1 * 0.9 * 0.8 * (1 if usual else -1)
    assert losses.evidence.spread.skew[0] == pytest.approx(skew, rel=0.1)
    assert abs(losses.evidence.estimate[0] - truth) == pytest.approx(0.02, abs=0.002)
    for found in (intervals(losses, Level()), differences(losses, losses.pairs(A, B), Level())):
        assert found.low[0] < truth < found.high[0] < found.low[0] + 0.1


def test_probes_that_are_far_easier_than_held_out_rows_leave_room_for_a_worse_fit():
    trials = trials_of(20_000, CrossValidation())
    wrong = trials.row % 5 < 2
    easy, alike = (
        intervals(losses_of(trials, wrong, probes=[probes]), Level())
        for probes in (FLAWLESS, probes_erring(0.4))
    )
    assert alike.high[0] < 0.41 < 0.4 / 0.9 < easy.high[0]
    assert easy.low[0] == alike.low[0]


def test_probes_that_are_far_harder_than_held_out_rows_leave_room_for_a_better_fit():
    trials = trials_of(20_000)
    wrong = trials.row % 5 < 2
    hard, alike = (
        intervals(losses_of(trials, wrong, probes=[probes_erring(share)]), Level())
        for share in (0.7, 0.4)
    )
    assert hard.low[0] < 0.3 < 0.39 < alike.low[0]
    assert hard.high[0] == alike.high[0]


def test_a_few_mistakes_that_were_each_seen_once_may_be_those_of_a_few_codes():
    """With five rows to a code, 15 mistakes are three codes, and the shipped fit may lack none."""
    lows = []
    for estimator in (CrossValidation(), CrossValidation(repeats=5)):
        trials = trials_of(1000, estimator)
        losses = losses_of(trials, trials.row < 15, probes=[probes_erring(0.015)])
        lows.append(intervals(losses, Level()).low[0])
    assert lows[0] < 0.001 < 0.005 < lows[1]


@pytest.mark.parametrize(
    ("columns", "given", "fitted", "open_"),
    [(90, 1, True, True), (10, 1, True, False), (90, 0, True, False), (90, 1, False, False)],
)
def test_fits_on_wide_data_that_flag_every_new_row_may_be_a_few_rows_from_flawless(
    columns, given, fitted, open_
):
    y, estimator = (np.arange(50) % 5 < 2).astype(int), CrossValidation(repeats=5)
    splits, outline = (
        estimator.splits(Sample(y, ("a", "b")), 0),
        Outline(y, ("a", "b"), columns=columns),
    )
    trials, said = (
        Trials.from_splits("cv", estimator.model_dump(), splits, outline),
        np.full(400, given),
    )
    probed = Probed(truth=PROBES, by_fits=np.tile(said, (10, 1)), by_shipped=said)
    losses = Losses.from_predictions(trials, ["a"], np.full((1, len(trials.row)), given))
    losses = losses.with_probes([probed if fitted else FIXED])
    for each in (losses, losses.by(metric_for(Stakes("f1", positive=1)))):
        assert (intervals(each, Level()).low[0] == 0) == open_


class ReferenceRange(ClassifierMixin, BaseEstimator):
    """Flags a row outside the range that it has seen, but only once it has seen 60."""

    def fit(self, X, y):
        self.classes_, self.seen_ = np.arange(2), X
        return self

    def predict(self, X):
        outside = ((self.seen_.min(axis=0) > X) | (self.seen_.max(axis=0) < X)).any(axis=1)
        return (outside & (len(self.seen_) >= 60)).astype(int)


def test_own_code_that_answers_all_probes_alike_is_not_taken_to_be_guessing(shell):
    rng, y = np.random.default_rng(0), (np.arange(60) % 4 == 0).astype(int)
    x = rng.normal(size=(60, 30))
    assert ReferenceRange().fit(x, y).predict(rng.normal(size=(500, 30))).mean() > 0.5
    models = {"own": ReferenceRange(), "library": DummyClassifier(), "majority": None}
    report = bounds.evaluate(models, x, y, positive=1, jobs=1)
    found = {
        name: bounds.check(report, classifier=name, max_false_alarm_rate=0.4).checks[0]
        for name in models
    }
    assert [each.verdict for each in found.values()] == ["undecided", "proven", "proven"]
    assert "the probe rows show nothing of it" in found["own"].about


class Own(RidgeClassifier):
    """For all that can be told, it might link rows by their codes."""


def tuned_over(*models):
    return {
        "family": Pipeline([("last", models[0])]),
        "tune": {"last": [*models]},
        "inner_folds": 2,
    }


@pytest.mark.parametrize(
    ("model", "codes", "estimator", "basis"),
    [
        (Own(), 30, "cv5x2", "textbook"),
        (Own(), 30, {"bootstrap": {"samples": 50}}, "textbook"),
        (Own(), 30, {"cv": {"folds": 5}}, "calibrated"),
        (Own(), 19, "cv5x2", "calibrated"),
        (
            make_pipeline(OneHotEncoder(handle_unknown="ignore"), RidgeClassifier()),
            30,
            "cv5x2",
            "calibrated",
        ),
        ("logistic", 30, "cv5x2", "calibrated"),
        (tuned_over(RidgeClassifier(), Own()), 30, "cv5x2", "textbook"),
        (tuned_over(RidgeClassifier(), DummyClassifier()), 30, "cv5x2", "calibrated"),
    ],
)
def test_fits_on_two_thirds_of_the_rows_cannot_vouch_for_own_code_on_many_codes(
    shell, model, codes, estimator, basis
):
    y = np.arange(120) % 2
    table = pd.DataFrame({"x": y + 0.5, "part": np.arange(120) // 2 % codes})
    report = bounds.evaluate(model, table, y, estimators=[estimator], jobs=1)
    assert report.estimates[0].basis == basis
    assert ("'part' for a code" in " ".join(report.render().split())) == (basis == "textbook")


@pytest.mark.parametrize(
    ("family", "textbook"), [(f"{__name__}.Own", 1), ("sklearn.linear_model.RidgeClassifier", 0)]
)
def test_calibrate_withdraws_the_basis_where_a_report_would(shell, family, textbook):
    y = np.arange(300) % 2
    shell.table("data.csv", np.column_stack([y + 0.5, np.arange(300) // 2 % 30]), y)
    config = {
        "datasets": {"d": {"path": "data.csv"}},
        "classifiers": {"one": {"family": family}},
        "estimators": ["cv5x2"],
    }
    found = bounds.calibrate(config, repetitions=2, rows=120, jobs=1)
    assert [each.textbook for each in found.coverages if each.default] == [textbook]


@pytest.mark.parametrize("metric", ["error", "auc"])
def test_a_fit_that_alone_has_rows_enough_for_its_columns_may_be_far_better(shell, metric):
    """44 flows sum to nearly 0 but for a leak. It takes 46 rows to see that, and a fold has 43."""
    y, rng = np.arange(2048) % 2, np.random.default_rng(0)
    x = rng.normal(size=(2048, 44))
    x += 0.1 * y[:, None] + 0.004 * rng.normal(size=(2048, 1)) - x.mean(axis=1, keepdims=True)
    model = LinearDiscriminantAnalysis()
    report = bounds.evaluate(model, x[:48], y[:48], metric=metric, positive=1, jobs=1)
    (found,), truth = report.estimates, 1 - model.fit(x[:48], y[:48]).score(x[48:], y[48:])
    assert found.low <= truth < found.error - 0.25
    assert next(each.high for each in report.metrics if each.metric == "auc") == 1
    assert "about as many as the rows" in " ".join(report.render().split())


@pytest.mark.parametrize("spelled", [str, int])
def test_an_encoder_that_passes_its_limit_of_codes_on_the_last_rows_is_seen_to(shell, spelled):
    """With the twentieth hospital, all new ones fall into the column of the two rarest."""
    rng, hospital = np.random.default_rng(0), np.arange(6 * 420) // 6
    y = hospital % 2 ^ (rng.random(len(hospital)) < 0.05)
    y[: 6 * 2] = 1
    table = pd.DataFrame({"at": [spelled(1000 + 3 * each) for each in hospital]})
    table["at"] = table["at"] if spelled is int else "h" + table["at"]
    table["reading"] = rng.normal(size=len(y)) + 2 * y
    encoder = OneHotEncoder(max_categories=20, handle_unknown="infrequent_if_exist")
    model = make_pipeline(
        make_column_transformer((encoder, ["at"]), remainder="passthrough"), RidgeClassifier()
    )
    own, new = slice(6 * 20), slice(6 * 20, None)
    report = bounds.evaluate(model, table[own], y[own], groups=hospital[own], jobs=1)
    truth = 1 - model.fit(table[own], y[own]).score(table[new], y[new])
    (found,) = report.estimates
    assert found.basis == "calibrated"
    assert found.error + 0.2 < truth < found.high
