"""The records of a results folder, format 1. docs/results.md describes them for users."""

from itertools import chain
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, field

from bounds.estimators.split import Role
from bounds.estimators.traits import TRAITS, Traits
from bounds.metrics.metric import Metric, Stakes
from bounds.metrics.prediction import CERTAIN, Prediction
from bounds.metrics.table import metric_for
from bounds.store.certificate import Certificate
from bounds.store.fields import Amount, Count, Fraction, Id, Record
from bounds.store.scores import ClassScores
from bounds.store.thresholds import StoredCut

FORMAT = 1
# Of recommendation. A folder keeps its own until it is run again, or `predict` would switch.
RULE = 2

# What a classifier's fits depend on, though its runs' IDs do not: which class is the positive one,
# and the seed that a splitter or a search's candidates inside it are given.
Reliance = Literal["positive", "inner_seed"]


Preference = Literal["size", "operations", "latency"]
Sampling = Literal["random", "by_class"]


class Labels(Record, frozen=True, kw_only=True):
    """The true labels of one data file, stored once for all classifiers."""

    classes: list[str]
    y: list[Count]
    row_numbers: list[Count]
    groups: list[Count] | None = None
    time: list[Count] | None = None


class StoredSplit(Record, frozen=True, kw_only=True):
    """A `Split` as stored. `train` is left out where it is every row outside `test`."""

    test: list[Count]
    train: list[Count] | None = None
    repeat: Count = 0
    role: Role = "main"
    on_test_file: bool = False


class Splits(Record, frozen=True, kw_only=True):
    """The splits of one data set under one estimator, stored once for all classifiers."""

    splits: list[StoredSplit]


class Probing(Record, frozen=True, kw_only=True):
    """The probe rows of a data set, and the splits of one estimator whose fits predict them."""

    rows: Id  # a digest of their cells, which are not stored
    parents: Annotated[list[tuple[Count, Count]], Meta(min_length=1, max_length=10_000)]
    # Those past the estimator's own are folds that were fitted for this alone.
    splits: Annotated[list[Count], Meta(min_length=1, max_length=1000)]


# What is stored once for all classifiers, and named by its content.
Shared = Labels | Splits | Probing


class ProbeClasses(Record, frozen=True, kw_only=True):
    """What a run's fits predict for the probe rows, as `probes` packs it."""

    probing: Id
    packed: bytes = b""  # empty if a fit could not predict them
    scores: ClassScores | None = None  # in the same order, if the run has any


class Cost(Record, frozen=True, kw_only=True):
    """What it takes to keep and use the classifier fitted on all rows, preprocessing included."""

    numbers: Count | None  # None if the model's size cannot be told
    bytes: Count | None
    latency_ms: Amount
    operations: Count | None = None  # None if it has no blueprint, or an earlier release stored it


class Code(Record, frozen=True, kw_only=True):
    """What a classifier from elsewhere is made of."""

    modules: dict[str, str] = {}  # the digest of each local one
    libraries: dict[str, str] = {}  # the version of each installed one


class Run(Record, frozen=True, kw_only=True):
    """One classifier on one data set under one estimator."""

    id: Id
    # Its names when it was fitted, for a reader of the file; the manifest has today's.
    dataset: str = ""
    classifier: str = ""
    estimator: str = ""
    predictions: list[list[Count]] = []  # per split, the class given to each tested row
    scores: list[list[float]] | None = None  # likewise, the positive class's, as `score` read them
    class_scores: ClassScores | None = None  # of the tested rows, split after split
    probes: ProbeClasses | None = None
    chosen: list[Count] | None = None  # per split, the candidate that tuning chose
    deploy: dict[str, Any] | None = None  # what tuning chose on all rows, threshold included
    fit: Id | None = None  # the fingerprint of the fit on all rows
    cut: StoredCut | None = None  # if its threshold meets a requirement
    cost: Cost | None = None
    certificate: Certificate | None = None  # of a resubstitution run
    seconds: Amount = 0.0
    date: str | None = None  # when it was fitted, in UTC
    versions: dict[str, str] = {}  # of the libraries that fitted it
    warnings: dict[str, Count] = {}  # each message, and how many fits gave it
    failure: str | None = None  # a failed run has its reason and no predictions
    revision: Count = 0  # of the code that fitted it, as `revisions` counts them
    swapped: bool = False  # a parameter speaks of the positive class, and that was the first one
    code: Code | None = None

    @property
    def has_scores(self) -> bool:
        return self.class_scores is not None or self.scores is not None

    def answers(self, classes: int) -> int:
        """How many codes it may predict: the classes, and after them `REFER`."""
        return classes + (self.cut is not None and self.cut.may_refer)

    def prediction(self, classes: int = 2, positive: int | None = None) -> Prediction:
        """Of the tested rows, split after split. `scores` alone needs to be told of the classes."""
        labels = np.fromiter(chain.from_iterable(self.predictions), np.int64)
        if self.class_scores is not None:
            scores, probabilities = self.class_scores.unpack(), self.class_scores.probabilities
            if (unseen := classes - scores.shape[1]) > 0:  # a test file may have further classes
                never = 0.0 if probabilities else -CERTAIN
                scores = np.pad(scores, ((0, 0), (0, unseen)), constant_values=never)
            return Prediction(labels, scores, probabilities)
        if self.scores is None or positive is None or classes != 2:
            return Prediction(labels)
        given = np.fromiter(chain.from_iterable(self.scores), np.float64)
        # Nothing says that they are probabilities, whatever their range.
        return Prediction(labels, given[:, None] * np.where(np.arange(2) == positive, 1, -1))


class ClassifierEntry(Record, frozen=True, kw_only=True):
    """One cell of the grid of classifiers."""

    name: str
    family: str
    settings: dict[str, Any] = {}
    candidates: list[dict[str, Any]] = []  # the settings that `tune` chooses among
    raw: bool = False  # it does its own preprocessing
    own_code: bool = False  # some of it is from none of the usual libraries
    relies_on: list[Reliance] = []


class EstimatorEntry(Record, frozen=True, kw_only=True):
    """An estimator as applied to one data set."""

    name: str  # as reported: `cv`, or `cv[folds=5]` where `cv` occurs twice
    kind: str  # its key in the table of estimators
    settings: dict[str, Any] = {}
    splits: Id
    probing: Id | None = None
    runs: dict[str, Id]  # by classifier name

    @property
    def traits(self) -> Traits:
        return TRAITS[self.kind]


class Notice(Record, frozen=True, kw_only=True):
    """A warning about a data set or its splits, found before fitting."""

    kind: str
    message: str


class SubgroupEntry(Record, frozen=True, kw_only=True):
    """A column by whose levels results are broken down. No id depends on it."""

    column: str
    levels: list[str]
    codes: list[Count]  # each row's place in `levels`
    test_codes: list[Count] | None = None  # likewise for a test file


class Predictors(Record, frozen=True, kw_only=True):
    """What a report says of a data set's columns. No id depends on it."""

    names: list[str] = []  # if they are few
    categorical: Count = 0
    categorical_names: list[str] = []  # among `names`
    incomplete: Count = 0  # rows with a gap
    incomplete_tested: Count = 0  # likewise, of a test file
    outcome: str | None = None
    group: str | None = None
    codes: str | None = None  # a feature by which a classifier of the user's own may link rows


class DatasetEntry(Record, frozen=True, kw_only=True):
    """A data set, and everything that was run on it."""

    name: str
    source: str  # a file as the config names it, or the name of a built-in set
    fingerprint: str
    labels: Id
    test_fingerprint: str | None = None
    test_labels: Id | None = None
    features: Count = 0
    predictors: Predictors | None = None
    stakes: Stakes = field(default=Stakes(), name="metric")
    sampling: Sampling = "random"
    warnings: list[Notice] = []
    estimators: list[EstimatorEntry]
    # Of the bytes of the data file and the test file: the same rows, whichever columns were used.
    file_digests: tuple[str | None, str | None] = (None, None)
    subgroups: list[SubgroupEntry] = []
    # These two are of predictions made elsewhere.
    ids: list[str] | None = None  # of the rows; empty if their table had none
    graded: bool = False  # there is no true class: `y` is 0, and a prediction of 1 is a mistake

    @property
    def metric(self) -> Metric:
        return metric_for(self.stakes)


class CostLimits(Record, frozen=True, kw_only=True):
    """What a recommended classifier may cost."""

    bytes: Amount | None = None
    latency_ms: Amount | None = None
    operations: Amount | None = None


class Manifest(Record, frozen=True, kw_only=True):
    """An experiment: the runs it consists of, and how they are to be judged."""

    name: str
    seed: Count = 0
    confidence: Fraction = 0.95
    margin: Annotated[float, Meta(gt=0)] | None = None
    rule: Count = 1
    tolerance: Amount | None = None
    prefer: Preference = "size"
    limits: CostLimits = CostLimits()
    checks: list[dict[str, Any]] = []  # as written in the config
    config: dict[str, Any] = {}  # the config with its defaults filled in
    config_folders: list[str] = []  # where its data paths start: from the results, then absolute
    config_file: str | None = None  # its name there; empty for a mapping, None if not recorded
    code: Code | None = None  # of all its classifiers, when it was last run
    code_files: dict[str, list[str]] = {}  # the ways to each local module
    inputs: list[str] = []  # likewise, the ways to a file of predictions that it was made from
    versions: dict[str, str] = {}
    shards: Count | None = None  # if set, folders with this same manifest are one experiment
    classifiers: list[ClassifierEntry]
    datasets: list[DatasetEntry]
