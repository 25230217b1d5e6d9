"""Fit a classifier on many training sets: quickly where a test shows that to change nothing.

Any classifier that has no quick way is fitted by the product's own code.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import scipy
import sklearn
from numpy.lib import NumpyVersion

from benchmarks.calibration.quick import trees
from benchmarks.calibration.quick.certified_tree import certified_tree
from benchmarks.calibration.quick.descent import descent
from benchmarks.calibration.quick.discriminant import discriminant, majority
from benchmarks.calibration.quick.job import Answer, Ask, Job, Predict, padded, stacked
from benchmarks.calibration.quick.neighbours import neighbours
from benchmarks.calibration.quick.network import network
from benchmarks.calibration.quick.svm import svm
from bounds.data.dataset import Dataset
from bounds.estimators.cv import CrossValidation
from bounds.estimators.split import Sample
from bounds.fitting import tuning
from bounds.fitting.classifier import Classifier
from bounds.stats.arrays import Floats, Ints

LDA = "sklearn.discriminant_analysis.LinearDiscriminantAnalysis"
PERCEPTRON = "sklearn.linear_model.Perceptron"
SGD = "sklearn.linear_model.SGDClassifier"
CART = "sklearn.tree.DecisionTreeClassifier"
FOREST = "sklearn.ensemble.RandomForestClassifier"
BOOSTING = "sklearn.ensemble.GradientBoostingClassifier"

# Before these, the solvers that `network` and `descent` call take other arguments, and LDA's
# solver `svd` scales its scores otherwise.
RECENT_LIBRARIES = (
    NumpyVersion(sklearn.__version__) >= "1.9.0" and NumpyVersion(scipy.__version__) >= "1.15.0"
)

Engine = Callable[[Classifier, Job], list[Answer]]

# By family: its quick way, and the settings that this heeds.
_ENGINES: dict[str, tuple[Engine, set[str]]] = {
    "knn": (lambda classifier, job: neighbours([classifier.settings.k], job)[0], {"k"}),
    "majority": (majority, set()),
    "mlp": (network, {"hidden", "alpha", "max_iter"}),
    "svm": (svm, {"C"}),
    "tree": (certified_tree, {"max_depth"}),
    LDA: (discriminant, {"solver"}),
    PERCEPTRON: (descent, set()),
    SGD: (descent, set()),
    CART: (trees.tree, {"max_depth"}),
    FOREST: (trees.forest, {"n_estimators", "max_depth"}),
    BOOSTING: (trees.boosting, {"n_estimators", "max_depth", "learning_rate"}),
}


def answers(classifiers: Sequence[Classifier], job: Job) -> list[list[Answer]]:
    """By classifier, then by ask."""
    by_columns, found = defaultdict(list), {}
    for each in classifiers:
        by_columns[each.features].append(each)
    for columns, alike in by_columns.items():
        own = job if columns is None else _on_columns(job, columns)
        engines = {each: _engine(each, own) for each in alike}
        if grid := [each for each in alike if engines[each] is _ENGINES["knn"][0]]:
            found.update(zip(grid, neighbours([c.settings.k for c in grid], own), strict=True))
        found |= {each: engines[each](each, own) for each in alike if each not in found}
    return [found[each] for each in classifiers]


def plain(classifier: Classifier, job: Job) -> list[Answer]:
    """By the product's own code, on all the job's columns. Like a quick way, it sets no cut."""
    classifier = replace(_on_all_columns(classifier), requirement=None)

    def fit(train: Ints) -> Predict:
        fitted = tuning.fit(classifier, _part(job.rows, train), job.seed)

        def predict(queries: Floats) -> tuple[Ints, Floats | None]:
            scores = _scores(fitted.model, fitted.preprocessing.apply(queries), job.classes)
            return fitted.predict(queries), scores

        return predict

    return job.one_by_one(fit)


def _scores(model: object, queries: Floats, classes: int) -> Floats | None:
    if hasattr(model, "predict_proba"):
        scores = np.zeros((classes, len(queries)))
        scores[model.classes_] = model.predict_proba(queries).T
        return scores
    if hasattr(model, "decision_function") and classes == 2:
        return np.outer([-1, 1], model.decision_function(queries))
    return None


def _engine(classifier: Classifier, job: Job) -> Engine:
    if classifier.candidates:
        return _tuned if classifier.select == "cv" and job.rows.time is None else plain
    engine, heeded = _ENGINES.get(classifier.family.name, (plain, set()))
    settings = classifier.settings.model_dump(exclude_defaults=True)
    usual = (classifier.scale, classifier.class_weight, classifier.threshold)
    by_svd = engine is discriminant and settings.get("solver") != "lsqr"
    unsuited = (
        usual != ("standard", None, None)
        or ((by_svd or engine in (network, descent)) and not RECENT_LIBRARIES)
        or not heeded >= settings.keys()
        or "auto" in settings.values()
        or any(column.categories is not None for column in job.rows.columns)
        or any(np.isnan(x).any() for x in (job.rows.x, *(ask.x for ask in job.asks)))
        or settings.get("solver") == "eigen"
        or (engine in (trees.boosting, descent) and job.classes > 2)
        or (engine is certified_tree and classifier.settings.max_depth > 10)
        or (engine is network and not (job.copies @ np.eye(job.classes)[job.rows.y]).all())
    )
    return plain if unsuited else engine


def _tuned(classifier: Classifier, job: Job) -> list[Answer]:
    """As `tuning.fit` for plain error, with the inner fits of all training sets in one job."""
    candidates, rows = _on_all_columns(classifier).candidates, job.rows
    inner, trains, tests, owner = CrossValidation(folds=classifier.inner_folds), [], [], []
    for index, train in enumerate(job.trains):
        part = _part(rows, train)
        for split in inner.splits(Sample(part.y, part.classes, part.groups), job.seed):
            trains.append(train[split.training_rows(len(train))])
            tests.append(train[split.test])
            owner.append(index)
    tested, real = padded(tests)
    tried = answers(
        candidates, Job(rows, trains, [Ask(np.arange(len(tests)), rows.x[tested])], job.seed)
    )
    wrong = [((each.labels != rows.y[tested]) & real).sum(axis=1) for (each,) in tried]
    chosen = np.argmin([np.bincount(owner, each) for each in wrong], axis=0)
    found = [[None] * len(ask.fits) for ask in job.asks]
    for winner in np.unique(chosen):
        fits = np.flatnonzero(chosen == winner)
        places = {n: np.flatnonzero(chosen[ask.fits] == winner) for n, ask in enumerate(job.asks)}
        places = {number: own for number, own in places.items() if len(own)}
        asks = [
            Ask(fits.searchsorted(job.asks[number].fits[own]), job.asks[number].x[own])
            for number, own in places.items()
        ]
        (given,) = answers(
            [candidates[winner]], Job(rows, [job.trains[f] for f in fits], asks, job.seed)
        )
        for (number, own), (labels, scores) in zip(places.items(), given, strict=True):
            for index, place in enumerate(own):
                found[number][place] = labels[index], None if scores is None else scores[index]
    return [stacked(parts) for parts in found]


def _part(rows: Dataset, train: Ints) -> Dataset:
    """A training set as the product tunes on it: copies of a row do not validate each other."""
    part = rows.take(train)
    copied = part.groups is None and np.any(train[1:] == train[:-1])
    return replace(part, groups=train) if copied else part


def _on_all_columns(classifier: Classifier) -> Classifier:
    candidates = tuple(map(_on_all_columns, classifier.candidates))
    return replace(classifier, features=None, candidates=candidates)


def _on_columns(job: Job, columns: tuple[int, ...]) -> Job:
    """The columns of a learner are always neighbours."""
    own = slice(columns[0], columns[-1] + 1)
    rows = replace(job.rows, x=job.rows.x[:, own].copy(), columns=job.rows.columns[own])
    return Job(rows, job.trains, [Ask(fits, x[:, :, own]) for fits, x in job.asks], job.seed)
