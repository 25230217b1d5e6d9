"""What `bounds run` stores equals a plain scikit-learn pipeline on the stored splits."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import bounds
from bounds.estimators.cv import CrossValidation
from bounds.estimators.split import Sample
from bounds.store.reading import read_results

LOGISTIC = "sklearn.linear_model.LogisticRegression"
CASES = {
    "knn": ({"family": "knn", "k": 3}, KNeighborsClassifier(3)),
    "range": ({"family": "knn", "k": 1, "scale": "range"}, KNeighborsClassifier(1)),
    "rbf": ({"family": "svm"}, SVC(gamma="auto")),
    "linear": ({"family": "svm", "kernel": "linear", "C": 0.1}, SVC(kernel="linear", C=0.1)),
    "poly": (
        {"family": "svm", "kernel": "poly", "degree": 2},
        SVC(kernel="poly", degree=2, gamma="auto"),
    ),
    "majority": ({"family": "majority"}, DummyClassifier()),
    "mlp": (
        {"family": "mlp", "hidden": 2},
        MLPClassifier((2,), "logistic", solver="lbfgs", alpha=0.1, max_iter=2000, random_state=5),
    ),
    "forest": (
        {"family": "sklearn.ensemble.RandomForestClassifier", "n_estimators": 3},
        RandomForestClassifier(3, random_state=5),
    ),
    "weighted": (
        {"family": "svm", "class_weight": {"yes": 5}},
        SVC(gamma="auto", class_weight={1: 5}),
    ),
    "balanced": (
        {"family": LOGISTIC, "class_weight": "balanced"},
        LogisticRegression(class_weight="balanced"),
    ),
    "threshold": (
        {"family": LOGISTIC, "threshold": 0.2},
        FixedThresholdClassifier(LogisticRegression(), threshold=0.2),
    ),
}


@pytest.fixture
def frame(shell):
    rng = np.random.default_rng(0)
    y = rng.random(70) < 0.35
    frame = pd.DataFrame(
        {"a": rng.normal(size=70) + y, "b": 100 * rng.normal(size=70) + 50 * y}
    ).round(5)
    frame.loc[rng.choice(70, 6), "a"] = np.nan
    frame["tool"] = rng.choice(["drill", "mill", "saw"], 70)
    frame.loc[0, "tool"] = "seen once"
    frame["label"] = np.where(y, "yes", "no")
    frame.to_csv("data.csv", index=False)
    return frame


def pipeline(model, scaler=StandardScaler):
    numbers = make_pipeline(SimpleImputer(strategy="median"), scaler())
    text = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_pipeline(make_column_transformer((numbers, ["a", "b"]), (text, ["tool"])), model)


def stored(entry, estimator):
    config = {
        "seed": 5,
        "datasets": {"d": {"path": "data.csv", "positive": "yes"}},
        "classifiers": {"c": entry},
        "estimators": [estimator],
    }
    (evaluation,) = read_results(Path(bounds.run(config, quiet=True))).experiments[0].evaluations
    for index, split in enumerate(evaluation.splits):
        train = np.setdiff1d(np.arange(70), split.test) if split.train is None else split.train
        yield train, split.test, evaluation.runs[0].predictions[index]


@pytest.mark.parametrize("name", CASES)
def test_predictions_equal_a_plain_pipeline(frame, name):
    entry, model = CASES[name]
    y = (frame.label == "yes").to_numpy(int)
    estimator = {"bootstrap": {"samples": 2}} if name == "rbf" else {"cv": {"folds": 3}}
    for train, test, predicted in stored(entry, estimator):
        plain = pipeline(model, MinMaxScaler if name == "range" else StandardScaler)
        assert (
            plain.fit(frame.iloc[train], y[train]).predict(frame.iloc[test]).tolist() == predicted
        )


def test_tuning_equals_a_nested_grid_search(frame):
    y = (frame.label == "yes").to_numpy(int)
    entry = {"family": "svm", "tune": {"C": [0.1, 1, 30]}, "inner_folds": 3}
    for train, test, predicted in stored(entry, {"cv": {"folds": 2}}):
        inner = CrossValidation(folds=3).splits(Sample(y[train], ("no", "yes")), 5)
        search = GridSearchCV(
            pipeline(SVC(gamma="auto")),
            {"svc__C": [0.1, 1, 30]},
            cv=[(split.training_rows(len(train)), split.test) for split in inner],
            scoring=lambda model, x, truth: -np.sum(model.predict(x) != truth),
        )
        assert (
            search.fit(frame.iloc[train], y[train]).predict(frame.iloc[test]).tolist() == predicted
        )


def test_a_pipeline_from_python_gets_the_columns_as_they_were_read(frame):
    y, plain = (frame.label == "yes").to_numpy(int), pipeline(LogisticRegression(C=0.3))
    for train, test, predicted in stored(plain, {"cv": {"folds": 3}}):
        assert (
            plain.fit(frame.iloc[train], y[train]).predict(frame.iloc[test]).tolist() == predicted
        )


def test_published_errors_on_the_built_in_sets(shell):
    shell.run("""
datasets: {wine: {builtin: wine}}
classifiers:
  lda: {family: sklearn.discriminant_analysis.LinearDiscriminantAnalysis, scale: none}
  qda: {family: sklearn.discriminant_analysis.QuadraticDiscriminantAnalysis, scale: none}
estimators: [loo]
""")
    shell.run(
        """
datasets: {iris: {builtin: iris}}
classifiers: {nn: {family: knn, k: 1, scale: none}}
estimators: [loo]
""",
        name="iris",
    )
    errors = {row["classifier"]: (row["errors"], row["n"]) for row in shell.report()["estimates"]}
    assert errors == {"lda": (2, 178), "qda": (1, 178), "nn": (6, 150)}
