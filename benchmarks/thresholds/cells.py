"""The cases of the study. Most class counts are the fewest for their rank, which has no slack."""

from dataclasses import dataclass

from benchmarks.calibration import learners as learn
from benchmarks.calibration import quick
from benchmarks.calibration.blind import BLIND, BOLD_BOOSTING, NN15, Sites
from benchmarks.calibration.learners import Learner
from benchmarks.calibration.populations import (
    Batches,
    Grouped,
    Population,
    Real,
    monk,
    spread_out,
    xor,
)
from benchmarks.calibration.twelfth import CAPPED_CATEGORIES, ENCODED_NEIGHBOUR, TWELFTH, Hospitals


@dataclass(frozen=True)
class Case:
    learner: Learner
    population: Population | str  # or the name of a built-in data set
    size: tuple[int, int] | int  # positive and other rows, or groups of any class
    miss: float | None = None
    false_alarm: float | None = None
    samples: int = 400

    def __str__(self) -> str:
        size = f"{self.size} groups" if isinstance(self.size, int) else "{} + {}".format(*self.size)
        return f"{self.learner.name}; {self.population}; {size}"

    @property
    def limits(self) -> str:
        named = {"miss": self.miss, "false alarm": self.false_alarm}
        return ", ".join(f"{name} {limit:.0%}" for name, limit in named.items() if limit)


LOGISTIC = Learner("logistic", "logistic")
DAMPED = Learner("logistic, C = 0.001", "logistic", {"C": 0.001})
SOFT_SVM = Learner("SVM, C = 0.1", "svm", {"C": 0.1})
TUNED_SVM = Learner("tuned SVM", "svm", tune={"C": (0.3, 10.0)}, inner_folds=3)
SMALL_FOREST = Learner("forest", quick.FOREST, {"n_estimators": 8})

# The populations that were written to break cross-validation.
_HARD = {str(cell.population): cell.population for cell in (*BLIND, *TWELFTH)}

# The rule was chosen on these, and on cases like them.
BUILT_ON = (
    Case(learn.LDA, spread_out(20, 3.3), (100, 200), 0.05, samples=1000),
    Case(learn.LDA, spread_out(4, 3), (59, 120), 0.05, samples=1000),
    Case(learn.LDA, spread_out(4, 3), (300, 300), 0.1),
    Case(learn.LDA, spread_out(20, 3.3), (110, 110), 0.05, 0.05),
    Case(learn.LDA, Grouped(2.5, shared=0.9), 200, 0.1),
    Case(learn.LDA, monk(), (129, 130), 0.2),
    Case(learn.SVM, spread_out(20, 3.3), (93, 100), 0.05, samples=300),
    Case(learn.NN7, spread_out(4, 3), (93, 100), 0.05, samples=300),
    Case(learn.NN1, spread_out(4, 3), (89, 90), 0.1, samples=300),
    Case(learn.TUNED_KNN, spread_out(4, 3), (70, 70), 0.1, samples=200),
    Case(learn.STUMP, spread_out(4, 3), (129, 130), 0.2),
    Case(learn.SHALLOW, spread_out(4, 3), (129, 130), 0.1),
    Case(learn.PERCEPTRON, spread_out(4, 3), (93, 150), 0.05),
    Case(learn.PERCEPTRON, spread_out(60, 2.5), (59, 60), 0.05, samples=1000),
    Case(learn.SGD, spread_out(20, 3.3), (150, 93), None, 0.05),
    Case(learn.NETWORK, xor(2), (46, 50), 0.1, samples=200),
    Case(LOGISTIC, Real("Raisin_Dataset.xlsx"), (100, 200), 0.05),
    Case(LOGISTIC, Real("crx.data"), (72, 72), 0.05, 0.05, samples=300),
    Case(DAMPED, Real("german.data"), (61, 140), 0.1, samples=300),
    Case(learn.WIDE_LDA, Real("ai4i2020.csv"), (40, 300), 0.1),
    Case(learn.WIDE_LDA, Real("sonar.all-data"), (46, 50), 0.1, samples=300),
    Case(learn.SVM, Real("banknote_authentication.csv"), (75, 100), 0.05, samples=300),
    Case(TUNED_SVM, Real("Raisin_Dataset.xlsx"), (50, 60), 0.1, samples=200),
    Case(SMALL_FOREST, Real("Raisin_Dataset.xlsx"), (37, 40), 0.2, samples=200),
    Case(SOFT_SVM, _HARD["-999 in 1.2% of the useful column"], (59, 60), 0.05, samples=300),
    Case(learn.LDA, _HARD["collinear gauges with rare glitches"], (76, 80), 0.1),
    Case(learn.WIDE_LDA, _HARD["sparse counts of 30 words"], (46, 100), None, 0.05),
    Case(learn.CART, _HARD["a common symptom and a sure sign"], (120, 120), 0.25),
    Case(NN15, _HARD["two rare clusters of faults"], (29, 150), 0.1, samples=300),
    Case(learn.NN7, _HARD["a double helix in 8 columns"], (61, 61), 0.1, 0.2, samples=300),
    Case(BOLD_BOOSTING, _HARD["parity of 3 bits in 7"], (50, 50), 0.2, samples=200),
    Case(learn.SGD, _HARD["two skewed amounts, 5% mislabelled"], (103, 200), 0.2),
    Case(learn.LDA, Sites(1.5), 80, 0.15),
    Case(learn.LDA, Batches(3, sizes=(2, 4, 6), odd=0.03, odd_size=12), 100, 0.15),
    Case(learn.WIDE_LDA, "breast_cancer", (100, 200), 0.05, samples=300),
    Case(learn.SVM, "breast_cancer", (100, 200), 0.05, samples=300),
    Case(ENCODED_NEIGHBOUR, _HARD["500 vendors with a rating"], (14, 30), 0.2, samples=200),
    Case(CAPPED_CATEGORIES, Hospitals(2), 21, 0.3, samples=200),
)

# These were run once, after the rule was fixed.
FRESH = (
    Case(learn.NETWORK, _HARD["parity of 3 bits in 7"], (50, 50), 0.2, samples=200),
    Case(BOLD_BOOSTING, xor(3), (60, 61), None, 0.2, samples=200),
    Case(learn.CART, monk(), (76, 76), 0.1),
    Case(learn.SHALLOW, _HARD["narrow bands in one column"], (76, 80), 0.2),
    Case(learn.STUMP, _HARD["two yes-no answers, 36% mislabelled"], (100, 100), 0.4),
    Case(learn.CART, Sites(3), 80, 0.15, samples=200),
    Case(learn.PERCEPTRON, Real("banknote_authentication.csv"), (93, 100), 0.05),
    Case(learn.NN7, Real("haberman.data"), (46, 100), 0.1, samples=300),
)

# For the interval of the price: the case, `guarantee`, and the repeats of 10-fold cv. With 93 or 54
# positive rows, every training part has a lower rank than the shipped classifier.
PRICED = (
    (Case(LOGISTIC, spread_out(4, 3), (100, 300), 0.05, samples=100), True, 5),
    (Case(LOGISTIC, spread_out(4, 3), (93, 300), 0.05, samples=100), False, 1),
    (Case(LOGISTIC, spread_out(4, 2), (54, 54), 0.1, 0.1, samples=100), False, 1),
)
