"""The cells of the study. Each was fixed, with its seed and its stage, before it ran."""

from dataclasses import dataclass, replace

from benchmarks.calibration.learners import FAST
from benchmarks.calibration.populations import Gaussian, Grouped, Population, Real, Series
from bounds.estimators.bootstrap import Bootstrap
from bounds.estimators.cv import CrossValidation
from bounds.estimators.cv5x2 import FiveByTwo
from bounds.estimators.estimator import Estimator
from bounds.estimators.forward import Forward
from bounds.estimators.holdout import Holdout
from bounds.estimators.loo import LeaveOneOut
from bounds.estimators.subsampling import Subsampling

SEED = 2006

# Each repeated cv also serves as a single one, by its first shuffle.
CV = (CrossValidation(repeats=5), Holdout())
LOO = (*CV, LeaveOneOut())
BOOT = (*CV, Bootstrap(samples=50))
CORE = (*LOO, Bootstrap(samples=50))
PEERS = (CrossValidation(repeats=5, halvings=10), *CORE[1:], FiveByTwo(), Subsampling())
STRATA = (
    *CORE,
    CrossValidation(repeats=5, stratify=True),
    CrossValidation(folds=5, repeats=5),
    Holdout(stratify=True),
)
MANY = (*CORE, CrossValidation(repeats=20), Bootstrap(samples=200))
AHEAD = (Forward(), Forward(folds=5))

RARE = (0.9, 0.1)
THREE = (1 / 3, 1 / 3, 1 / 3)
UNEVEN = (0.6, 0.3, 0.1)


@dataclass(frozen=True)
class Cell:
    """A learner on samples of one size from one population."""

    learner: str
    population: Population
    units: int  # rows, or groups
    estimators: tuple[Estimator, ...]

    @property
    def name(self) -> str:
        return f"{self.learner}, n = {self.units}, {self.population}"

    @property
    def repetitions(self) -> int:
        return 1000 if self.learner in FAST else 200

    def for_repetition(self, repetition: int) -> "Cell":
        """To save time, all but the recommended estimator stop after 300 samples, or 100."""
        in_full = repetition < (300 if self.learner in FAST else 100)
        return self if in_full else replace(self, estimators=self.estimators[:1])

    @property
    def stage(self) -> str:
        """What part the cell had in shaping the default method; docs/calibration.md explains."""
        return "fresh" if self in FRESH else "held back" if self in FIRST[2::3] else "design"


FIRST = (
    Cell("1-NN", Gaussian(0.5), 20, PEERS),
    Cell("1-NN", Gaussian(2), 40, PEERS),
    Cell("1-NN", Gaussian(0.5), 100, STRATA),
    Cell("1-NN", Gaussian(0.8), 300, LOO),
    Cell("1-NN", Gaussian(4.5), 150, CORE),
    Cell("1-NN", Gaussian(3), 100, PEERS),
    Cell("1-NN", Gaussian(2, RARE), 100, STRATA),
    Cell("1-NN", Gaussian(2, THREE), 60, MANY),
    Cell("1-NN", Gaussian(4.5, RARE), 40, CORE),
    Cell("7-NN", Gaussian(4.5, RARE), 40, STRATA),
    Cell("7-NN", Gaussian(0.5), 40, PEERS),
    Cell("7-NN", Gaussian(2), 20, STRATA),
    Cell("7-NN", Gaussian(2), 100, PEERS),
    Cell("7-NN", Gaussian(4.5, RARE), 80, CORE),
    Cell("7-NN", Gaussian(3, UNEVEN), 80, CORE),
    Cell("7-NN", Gaussian(4.5), 20, CORE),
    Cell("7-NN", Gaussian(2, RARE), 200, LOO),
    Cell("7-NN", Gaussian(0.5), 200, CORE),
    Cell("LDA", Gaussian(0.3), 150, PEERS),
    Cell("LDA", Gaussian(0.3), 500, CORE),
    Cell("LDA", Gaussian(0.5), 40, MANY),
    Cell("LDA", Gaussian(2), 20, STRATA),
    Cell("LDA", Gaussian(4.7), 500, CORE),
    Cell("LDA", Gaussian(2), 80, PEERS),
    Cell("LDA", Gaussian(2, RARE), 40, PEERS),
    Cell("LDA", Gaussian(1), 60, STRATA),
    Cell("LDA", Gaussian(1.5, THREE), 40, PEERS),
    Cell("LDA", Gaussian(3, UNEVEN), 150, STRATA),
    Cell("50 kNN", Gaussian(0), 60, CV),
    Cell("50 kNN", Gaussian(1), 40, LOO),
    Cell("1-NN", Real("banknote_authentication.csv"), 100, CORE),
    Cell("7-NN", Real("german.data"), 100, CORE),
    Cell("LDA", Real("Raisin_Dataset.xlsx"), 50, PEERS),
    Cell("LDA", Real("ai4i2020.csv"), 300, CORE),
    Cell("1-NN", Real("vehicle.tsv.gz"), 100, CORE),
    Cell("7-NN", Real("winequality-white.csv"), 200, CV),
    Cell("1-NN", Grouped(2, shared=0.9), 30, STRATA),
    Cell("LDA", Grouped(0.5, shared=0.95, largest=12), 20, CORE),
    Cell("7-NN", Real("parkinsons.data"), 32, CORE),
    Cell("LDA", Series(2), 40, AHEAD),
    Cell("1-NN", Series(2, memory=0.8), 200, AHEAD),
    Cell("7-NN", Series(2, memory=0.5, drift=1), 100, AHEAD),
    Cell("LDA", Series(1, memory=0.5, drift=0.5), 300, AHEAD),
    Cell("LDA", Grouped(2, in_time=True), 40, AHEAD),
    Cell("LDA", Series(3, RARE, memory=0.7), 300, AHEAD),
    Cell("SVM", Gaussian(0.5), 40, CORE),
    Cell("SVM", Gaussian(3, RARE), 100, BOOT),
    Cell("SVM", Real("haberman.data"), 60, LOO),
    Cell("tree", Gaussian(2), 40, CORE),
    Cell("tree", Gaussian(0.8), 150, BOOT),
    Cell("tree", Real("banknote_authentication.csv"), 60, CORE),
    Cell("network", Gaussian(1), 40, CV),
    Cell("tuned kNN", Gaussian(1), 40, LOO),
    Cell("network", Gaussian(3, THREE), 60, CV),
    Cell("tree", Grouped(2, shared=0.5), 30, LOO),
    Cell("SVM", Gaussian(2, THREE), 20, CORE),
    Cell("tuned kNN", Gaussian(3, RARE), 100, CV),
)

# These had no part in any choice of the method.
FRESH = (
    Cell("1-NN", Gaussian(1.5, THREE), 120, CORE),
    Cell("1-NN", Real("vehicle.tsv.gz"), 50, PEERS),
    Cell("tree", Gaussian(2, THREE), 60, CV),
    Cell("7-NN", Gaussian(1.5), 70, PEERS),
    Cell("1-NN", Real("Raisin_Dataset.xlsx"), 150, CORE),
    Cell("LDA", Gaussian(1), 250, STRATA),
    Cell("7-NN", Gaussian(3, RARE), 130, CORE),
    Cell("LDA", Gaussian(2.5), 100, PEERS),
    Cell("LDA", Real("banknote_authentication.csv"), 30, CORE),
)

CELLS = FIRST + FRESH
