"""The cells of the study. Each was fixed, with its seed, before it ran."""

from benchmarks.calibration.blind import BLIND
from benchmarks.calibration.cell import (
    AHEAD,
    BOOT,
    CORE,
    CV,
    EVERY,
    LOO,
    MANY,
    NESTED,
    PEERS,
    STRATA,
    Cell,
)
from benchmarks.calibration.eighth import EIGHTH
from benchmarks.calibration.eleventh import ELEVENTH
from benchmarks.calibration.fifteenth import FIFTEENTH
from benchmarks.calibration.fifth import FIFTH
from benchmarks.calibration.fourteenth import FOURTEENTH
from benchmarks.calibration.fourth import FOURTH
from benchmarks.calibration.learners import (
    BOOSTING,
    CART,
    FIFTY,
    FOREST,
    LDA,
    NETWORK,
    NN1,
    NN7,
    OWN_TREE,
    PERCEPTRON,
    SETTLED_NETWORK,
    SGD,
    SHALLOW,
    STUMP,
    SVM,
    TUNED_CART,
    TUNED_KNN,
    TUNED_OWN_TREE,
    WIDE_LDA,
)
from benchmarks.calibration.ninth import NINTH
from benchmarks.calibration.populations import (
    Batches,
    Gaussian,
    Grouped,
    Real,
    Series,
    monk,
    small_classes,
    spread_out,
    xor,
)
from benchmarks.calibration.second import SECOND
from benchmarks.calibration.seventeenth import SEVENTEENTH
from benchmarks.calibration.seventh import SEVENTH
from benchmarks.calibration.sixteenth import SIXTEENTH
from benchmarks.calibration.sixth import SIXTH
from benchmarks.calibration.tenth import TENTH
from benchmarks.calibration.third import THIRD
from benchmarks.calibration.thirteenth import THIRTEENTH
from benchmarks.calibration.twelfth import TWELFTH

RARE = (0.9, 0.1)
THREE = (1 / 3, 1 / 3, 1 / 3)
UNEVEN = (0.6, 0.3, 0.1)


# Mostly learners whose fits on different splits are about equally good.
STEADY = (
    Cell(NN1, Gaussian(0.5), 20, PEERS),
    Cell(NN1, Gaussian(2), 40, (*PEERS, NESTED)),
    Cell(NN1, Gaussian(0.5), 100, STRATA),
    Cell(NN1, Gaussian(0.8), 300, LOO),
    Cell(NN1, Gaussian(4.5), 150, (*CORE, NESTED)),
    Cell(NN1, Gaussian(3), 100, PEERS),
    Cell(NN1, Gaussian(2, RARE), 100, STRATA),
    Cell(NN1, Gaussian(2, THREE), 60, MANY),
    Cell(NN1, Gaussian(4.5, RARE), 40, CORE),
    Cell(NN7, Gaussian(4.5, RARE), 40, STRATA),
    Cell(NN7, Gaussian(0.5), 40, PEERS),
    Cell(NN7, Gaussian(2), 20, STRATA),
    Cell(NN7, Gaussian(2), 100, PEERS),
    Cell(NN7, Gaussian(4.5, RARE), 80, CORE),
    Cell(NN7, Gaussian(3, UNEVEN), 80, CORE),
    Cell(NN7, Gaussian(4.5), 20, CORE),
    Cell(NN7, Gaussian(2, RARE), 200, LOO),
    Cell(NN7, Gaussian(0.5), 200, CORE),
    Cell(LDA, Gaussian(0.3), 150, PEERS),
    Cell(LDA, Gaussian(0.3), 500, CORE),
    Cell(LDA, Gaussian(0.5), 40, MANY),
    Cell(LDA, Gaussian(2), 20, (*STRATA, NESTED)),
    Cell(LDA, Gaussian(4.7), 500, CORE),
    Cell(LDA, Gaussian(2), 80, (*PEERS, NESTED)),
    Cell(LDA, Gaussian(2, RARE), 40, PEERS),
    Cell(LDA, Gaussian(1), 60, (*STRATA, NESTED)),
    Cell(LDA, Gaussian(1.5, THREE), 40, PEERS),
    Cell(LDA, Gaussian(3, UNEVEN), 150, STRATA),
    Cell(FIFTY, Gaussian(0), 60, CV),
    Cell(FIFTY, Gaussian(1), 40, LOO),
    Cell(NN1, Real("banknote_authentication.csv"), 100, CORE),
    Cell(NN7, Real("german.data"), 100, CORE),
    Cell(LDA, Real("Raisin_Dataset.xlsx"), 50, PEERS),
    Cell(LDA, Real("ai4i2020.csv"), 300, CORE),
    Cell(NN1, Real("vehicle.tsv.gz"), 100, CORE),
    Cell(NN7, Real("winequality-white.csv"), 200, CV),
    Cell(NN1, Grouped(2, shared=0.9), 30, STRATA),
    Cell(LDA, Grouped(0.5, shared=0.95, largest=12), 20, EVERY),
    Cell(NN7, Real("parkinsons.data"), 32, EVERY),
    Cell(LDA, Series(2), 40, AHEAD),
    Cell(NN1, Series(2, memory=0.8), 200, AHEAD),
    Cell(NN7, Series(2, memory=0.5, drift=1), 100, AHEAD),
    Cell(LDA, Series(1, memory=0.5, drift=0.5), 300, AHEAD),
    Cell(LDA, Grouped(2, in_time=True), 40, AHEAD),
    Cell(LDA, Series(3, RARE, memory=0.7), 300, AHEAD),
    Cell(SVM, Gaussian(0.5), 40, CORE),
    Cell(SVM, Gaussian(3, RARE), 100, BOOT),
    Cell(SVM, Real("haberman.data"), 60, LOO),
    Cell(CART, Gaussian(2), 40, (*CORE, NESTED)),
    Cell(CART, Gaussian(0.8), 150, BOOT),
    Cell(CART, Real("banknote_authentication.csv"), 60, (*CORE, NESTED)),
    Cell(NETWORK, Gaussian(1), 40, CV),
    Cell(TUNED_KNN, Gaussian(1), 40, LOO),
    Cell(NETWORK, Gaussian(3, THREE), 60, CV),
    Cell(CART, Grouped(2, shared=0.5), 30, EVERY),
    Cell(SVM, Gaussian(2, THREE), 20, CORE),
    Cell(TUNED_KNN, Gaussian(3, RARE), 100, CV),
    Cell(NN1, Gaussian(1.5, THREE), 120, CORE),
    Cell(NN1, Real("vehicle.tsv.gz"), 50, PEERS),
    Cell(CART, Gaussian(2, THREE), 60, CV),
    Cell(NN7, Gaussian(1.5), 70, PEERS),
    Cell(NN1, Real("Raisin_Dataset.xlsx"), 150, CORE),
    Cell(LDA, Gaussian(1), 250, STRATA),
    Cell(NN7, Gaussian(3, RARE), 130, CORE),
    Cell(LDA, Gaussian(2.5), 100, PEERS),
    Cell(LDA, Real("banknote_authentication.csv"), 30, CORE),
)

# Written to break `guarded`, and in view while `measured` was made.
HARD = (
    Cell(OWN_TREE, xor(4), 200, (*EVERY, NESTED)),
    Cell(CART, xor(4), 200, (*EVERY, NESTED)),
    Cell(CART, monk(), 200, (*EVERY, NESTED)),
    Cell(WIDE_LDA, spread_out(60, 4), 62, (*EVERY, NESTED)),
    Cell(WIDE_LDA, spread_out(60, 4), 68, CORE),
    Cell(WIDE_LDA, spread_out(100, 4), 102),
    Cell(PERCEPTRON, spread_out(5, 2), 2000, BOOT),
    Cell(SETTLED_NETWORK, xor(4), 200),
    Cell(SHALLOW, spread_out(5, 1.5), 500, BOOT),
    Cell(STUMP, spread_out(5, 1.5), 300, (*EVERY, NESTED)),
    Cell(SGD, spread_out(5, 2, 0.3), 300),
    Cell(NN1, small_classes(100), 300, CORE, slow=True),
    Cell(LDA, small_classes(400), 1200, slow=True),
    Cell(FOREST, xor(4), 150),
    Cell(FOREST, Real("sonar.all-data"), 60, CORE),
    Cell(BOOSTING, xor(4), 100),
    Cell(BOOSTING, Gaussian(2, RARE), 120),
    Cell(CART, Gaussian(2), 1000),
    Cell(STUMP, Gaussian(1.5), 3000),
    Cell(LDA, Gaussian(2), 5000),
    Cell(NN1, Gaussian(2), 1000, slow=True),
    Cell(TUNED_CART, xor(2), 100, BOOT),
    Cell(TUNED_OWN_TREE, monk(), 120),
    Cell(LDA, spread_out(20, 2), 100, (*CORE, NESTED)),
    Cell(LDA, spread_out(100, 2), 500, slow=True),
    Cell(SVM, spread_out(200, 4), 50, CORE),
    Cell(NN1, spread_out(1, 2), 100, CORE),
    Cell(SHALLOW, spread_out(1, 1), 200, CORE),
    Cell(SHALLOW, xor(0), 200, EVERY),
    Cell(SHALLOW, Real("crx.data", text=True), 150),
    Cell(CART, Series(2, memory=0.5), 300, AHEAD),
    Cell(STUMP, Series(1.5), 1000, AHEAD),
    Cell(LDA, Batches(1.7), 40, EVERY),
    Cell(LDA, Batches(1.7), 134),
    Cell(LDA, Batches(1.7, sizes=(1, 2, 3, 5, 8, 13, 21, 60)), 60, EVERY),
    Cell(LDA, Batches(4, odd=0.05), 60, EVERY),
    Cell(LDA, Batches(3, sizes=(2, 3, 4), odd=0.02, odd_size=60), 50, EVERY),
    Cell(LDA, Batches(3, sizes=(1, 2, 3, 5, 8, 20), odd=0.01, odd_size=200), 100),
    Cell(STUMP, Batches(1.7), 60, EVERY),
    Cell(STUMP, spread_out(40, 4), 100, CORE),
)

STAGES = {
    "Steady": STEADY,
    "Hard": HARD,
    "Blind 1": BLIND,
    "Blind 2": SECOND,
    "Blind 3": THIRD,
    "Blind 4": FOURTH,
    "Blind 5": FIFTH,
    "Blind 6": SIXTH,
    "Blind 7": SEVENTH,
    "Blind 8": EIGHTH,
    "Blind 9": NINTH,
    "Blind 10": TENTH,
    "Blind 11": ELEVENTH,
    "Blind 12": TWELFTH,
    "Blind 13": THIRTEENTH,
    "Blind 14": FOURTEENTH,
    "Blind 15": FIFTEENTH,
    "Blind 16": SIXTEENTH,
    "Blind 17": SEVENTEENTH,
}
CELLS = tuple(cell for cells in STAGES.values() for cell in cells)
