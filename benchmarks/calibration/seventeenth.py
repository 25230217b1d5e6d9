"""A seventeenth set of cells written to break the default method, without sight of it."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import SGDClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import RadiusNeighborsClassifier
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from benchmarks.calibration import quick
from benchmarks.calibration.blind import Rows, _mislabelled
from benchmarks.calibration.cell import Cell
from benchmarks.calibration.learners import Learner
from benchmarks.calibration.populations import Gaussian, Pattern, dataset, mirrored, spread_out
from benchmarks.calibration.twelfth import _cell
from bounds.data.dataset import Dataset

SITES = 600  # so many that a sample seldom draws one twice


def _with_text(table: Dataset, texts: int) -> Dataset:
    """The same table, with the first so many columns of each block as text."""
    width = table.x.shape[1] // 3
    columns = (
        replace(column, categories=tuple(map(str, range(int(table.x[:, j].max()) + 1))))
        if j % width < texts
        else column
        for j, column in enumerate(table.columns)
    )
    return replace(table, columns=tuple(columns))


@dataclass(frozen=True)
class Labelled(Pattern):
    """Rows whose first columns are text."""

    texts: int = 1

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        return _with_text(super().table(units, rng, data), self.texts)


@dataclass(frozen=True)
class Branches(Gaussian):
    """Branches of 12 loans, a fifth of them bad. A loan has its branch's number and 7 figures."""

    def __str__(self) -> str:
        return f"branches of 12 loans with a number and 7 figures, d = {self.distance:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        groups = np.repeat(np.arange(SITES), 12)
        y = (rng.random(len(groups)) < 0.2).astype(np.int64)
        blocks = []
        for strength in (1, 1, 0.5):
            shift = strength * self.distance / 7**0.5 * y[:, None]
            blocks += [rng.permutation(SITES)[groups], shift + rng.normal(size=(len(y), 7))]
        return mirrored(dataset(np.column_stack(blocks), y, 2, groups))


@dataclass(frozen=True)
class Presses(Gaussian):
    """Presses of 8 parts, with a name and two sizes. A worn one errs either way in the first."""

    def __str__(self) -> str:
        return f"named presses whose parts are too long or too short, d = {self.distance:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        groups = np.repeat(np.arange(SITES), 8)
        y = groups % 2
        blocks = []
        for strength in (1, 1, 0.5):
            sizes = rng.normal(size=(len(y), 2))
            sizes[:, 0] += strength * self.distance * y * np.resize([1, -1], len(y))
            blocks += [rng.permutation(SITES)[groups], sizes]
        return _with_text(mirrored(dataset(np.column_stack(blocks), y, 2, groups)), 1)


def _bookings(rows: int, rng: np.random.Generator) -> Rows:
    """A reference and a name that hardly come twice, and three scores that show a cancellation."""
    y = (np.arange(rows) % 5 < 2).astype(np.int64)
    scores = rng.normal(size=(rows, 3)) + 5 * y[:, None]
    return np.column_stack([rng.permutation(rows), rng.permutation(rows), scores]), y


def _employers(rows: int, rng: np.random.Generator) -> Rows:
    """Half of the applicants work for three employers, and the others each for their own."""
    place = np.arange(rows)
    y = (rng.random(rows) < 0.4).astype(np.int64)
    employer = np.where(place % 2, place, 2 * (place % 3))
    return np.column_stack([employer, rng.normal(size=rows) + 4 * y]), y


def _idle_ticks(rows: int, rng: np.random.Generator) -> Rows:
    """One visitor in five comes back, whichever of two boxes they tick."""
    place = np.arange(rows)
    return np.column_stack([place % 2, place // 2 % 2]).astype(float), 1 * (place % 5 == 0)


def _smokers(rows: int, rng: np.random.Generator) -> Rows:
    """One yes-no answer, which gives the class in three rows of four."""
    answer = np.arange(rows) % 2
    return answer[:, None].astype(float), _mislabelled(answer, 0.25, rng)


def _ripeness(rows: int, rng: np.random.Generator) -> Rows:
    """Three equally common stages of ripeness, evenly spaced and far apart on one scale."""
    y = np.arange(rows) % 3
    return (y + 0.01 * rng.normal(size=rows))[:, None], y


def _risk_bands(rows: int, rng: np.random.Generator) -> Rows:
    """Three bands of risk, with 6%, 12% and 24% of cases. Most rows are in the middle one."""
    band = np.digitize(np.arange(rows) % 10, [2, 8])
    return band[:, None].astype(float), 1 * (rng.random(rows) < 0.06 * 2**band)


def _passes(rows: int, rng: np.random.Generator) -> Rows:
    """Nine candidates in ten pass, which a mock test foretells. Each has a name."""
    y = (np.arange(rows) % 10 > 0).astype(np.int64)
    return np.column_stack([rng.permutation(rows), rng.normal(size=rows) + 3 * y]), y


def _pipeline(name: str, *steps: BaseEstimator) -> Learner:
    named = [(type(step).__name__.lower(), step) for step in steps]
    return Learner(name, "sklearn.pipeline.Pipeline", {"steps": named})


GUESSING = Learner(
    "stratified guessing", "sklearn.dummy.DummyClassifier", {"strategy": "stratified"}
)
ENCODED_DESCENT = _pipeline(
    "SGD after a column transformer",
    ColumnTransformer(
        [("code", OneHotEncoder(handle_unknown="ignore"), [0])], remainder="passthrough"
    ),
    SGDClassifier(),
)
BEST_TWENTY = _pipeline("tree on the best 20 columns", SelectKBest(k=20), DecisionTreeClassifier())
SCALED_RADIUS = _pipeline(
    "neighbours within a radius of 10",
    StandardScaler(),
    RadiusNeighborsClassifier(radius=10, outlier_label="most_frequent"),
)
WHITENED_BAYES = _pipeline("naive Bayes on whitened components", PCA(whiten=True), GaussianNB())
BALANCED_PRUNED = Learner(
    "balanced tree pruned at 0.02", quick.CART, {"class_weight": "balanced", "ccp_alpha": 0.02}
)
TREE_NEIGHBOURS = Learner(
    "3-NN by a k-d tree", "sklearn.neighbors.KNeighborsClassifier", {"n_neighbors": 3}
)
PLAIN_RIDGE = Learner("ridge on indicators", "sklearn.linear_model.RidgeClassifier")
BALANCED_LOGISTIC = Learner(
    "balanced logistic regression",
    "sklearn.linear_model.LogisticRegression",
    {"class_weight": "balanced", "solver": "liblinear"},
)
OWN_LOGISTIC = Learner("logistic regression", "logistic")
NAMED_BAYES = Learner("naive Bayes with a name left in", "sklearn.naive_bayes.GaussianNB")
NU_SVM = Learner("nu-SVM", "sklearn.svm.NuSVC")

SEVENTEENTH: tuple[Cell, ...] = (
    # Every fold gets the same 20 guesses from one seed, so the rates rest on 20 draws, not 200.
    _cell(GUESSING, spread_out(2, 1, 0.25), 200),
    # Only the full fit's table is sparse, which slows the intercept that new branches rely on.
    _cell(ENCODED_DESCENT, Branches(3.5), 21),
    # The last two names crowd out both sizes. All fits are flawless on the presses that they know.
    _cell(BEST_TWENTY, Presses(6), 20),
    # A scaled name weighs more with every row, and two new ones are out of the full fit's reach.
    _cell(SCALED_RADIUS, Labelled("bookings with a reference and a name", _bookings, 2), 52),
    # Whitening blows up the empty component, so rounding picks one class for all new employers.
    _cell(WHITENED_BAYES, Labelled("applicants from three big employers", _employers), 80),
    # The root is an exact tie, so rounding in the class weights flags all rows or none.
    _cell(BALANCED_PRUNED, Pattern("visitors with two idle ticks", _idle_ticks), 400),
    # The search tree first splits at 61 rows, so the full fit picks other tied rows than any fold.
    _cell(TREE_NEIGHBOURS, Pattern("one answer, 25% mislabelled", _smokers), 64),
    # Least squares masks the middle class unless it is large, which it is least when it is tested.
    _cell(PLAIN_RIDGE, Pattern("three stages of ripeness", _ripeness), 240),
    # It ranks just as LDA does in every fit, but only LDA's prior moves against the tested ties.
    _cell(BALANCED_LOGISTIC, Pattern("three bands of risk", _risk_bands), 500),
    # It is LDA shrunk by a hair. The true gain in Brier score grows with luck that the folds hide.
    _cell(OWN_LOGISTIC, spread_out(1, 0.05), 300),
    # Each name lowers a new row's chance until it underflows, so the full fit's ranking is one tie.
    _cell(NAMED_BAYES, Labelled("named candidates who mostly pass", _passes), 128),
    # With more overlap than nu allows the margin vanishes, and the solver's residue ranks rows.
    _cell(NU_SVM, spread_out(1, 1.1), 200),
)
