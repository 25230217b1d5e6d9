"""What a cell of the study is, and the sets of estimators that it may run."""

from dataclasses import dataclass

from benchmarks.calibration.learners import (
    Learner,
)
from benchmarks.calibration.populations import (
    Population,
)
from bounds.estimators.bootstrap import Bootstrap
from bounds.estimators.cv import CrossValidation
from bounds.estimators.cv5x2 import FiveByTwo
from bounds.estimators.estimator import Estimator
from bounds.estimators.forward import Forward
from bounds.estimators.holdout import Holdout
from bounds.estimators.loo import LeaveOneOut
from bounds.estimators.nested_cv import NestedCrossValidation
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
EVERY = (*CORE, FiveByTwo(), Subsampling(halvings=0))
# Those that train on fewer rows than ten folds do.
SMALLER = (*BOOT, FiveByTwo(), Subsampling(halvings=0), CrossValidation(folds=5, repeats=5))
NESTED = NestedCrossValidation()
AHEAD = (Forward(), Forward(folds=5))


@dataclass(frozen=True, eq=False)
class Cell:
    """A learner on samples of one size from one population."""

    learner: Learner
    population: Population
    units: int  # rows, or groups
    estimators: tuple[Estimator, ...] = CV  # the recommended one first
    slow: bool = False  # even a fast learner is slow on so many rows, columns or classes
    # Its table is shuffled before it is cut into the slices by which the fold fits are judged. One
    # that repeats itself in step with them would make the truth about those fits noisy.
    periodic: bool = False

    @property
    def name(self) -> str:
        return f"{self.learner.name}, n = {self.units}, {self.population}"

    def samples(self, estimator: Estimator) -> int:
        """To save time, all but the recommended estimator get fewer."""
        first, others = (1000, 300) if self.learner.fast and not self.slow else (200, 100)
        return first if estimator == self.estimators[0] else others
