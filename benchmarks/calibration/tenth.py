"""A tenth set of cells written to break the default method, without sight of it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.calibration.blind import Rows, _mislabelled
from benchmarks.calibration.cell import Cell
from benchmarks.calibration.learners import LDA, NN1, SGD, SVM, WIDE_LDA
from benchmarks.calibration.ninth import RANGE_LOGISTIC
from benchmarks.calibration.populations import Gaussian, Pattern, dataset, mirrored, spread_out
from benchmarks.calibration.second import GROUPS
from benchmarks.calibration.sixth import LOOKUP
from benchmarks.calibration.third import NN5
from bounds.data.dataset import Dataset


def _meters(rows: int, rng: np.random.Generator) -> Rows:
    """The flows into 22 branches and out of 22 others, which balance unless there is a leak."""
    y = np.arange(rows) % 2
    flows = rng.normal(size=(rows, 44))
    flows += 0.1 * y[:, None] + 0.004 * rng.normal(size=(rows, 1)) - flows.mean(axis=1)[:, None]
    return flows * np.repeat([1, -1], 22), y


def _lanes(rows: int, rng: np.random.Generator) -> Rows:
    """Places in a tray of 10 by 10. One of two heads fills every other lane, and fills it badly."""
    place = np.arange(rows)
    lane, along = place % 10, place // 10 % 10
    return np.column_stack([lane, along]).astype(float), _mislabelled(lane % 2, 0.03, rng)


def _arms(rows: int, rng: np.random.Generator) -> Rows:
    """A trial of an old drug, a placebo and two doses of a new drug. The lower dose does best."""
    arms = np.array([[1, 0], [0, 0], [0, 1], [0, 2]], dtype=float)
    counts = [18, 19, 2, 11, 18, 1, 22, 9]  # by arm, those who stay ill and then those who recover
    kind = np.resize(np.repeat(np.arange(8), counts), rows)
    return arms[kind % 4], kind // 4


def _readmissions(rows: int, rng: np.random.Generator) -> Rows:
    """Three in ten of the patients with a high score come back, and hardly any of the rest."""
    high = np.arange(rows) % 5 < 2
    y = (rng.random(rows) < np.where(high, 0.3, 0.01)).astype(np.int64)
    return rng.normal(size=(rows, 1)) + 6 * high[:, None], y


def _overheating(rows: int, rng: np.random.Generator) -> Rows:
    """One motor in 12 fails, and runs hotter before it does."""
    y = (np.arange(rows) % 12 == 0).astype(np.int64)
    return rng.normal(size=(rows, 1)) + 2.5 * y[:, None], y


def _transfers(rows: int, rng: np.random.Generator) -> Rows:
    """The flagged transfers are larger as a rule, but 0.4% of all are huge whatever their class."""
    place = np.arange(rows)
    y = place % 2
    level = np.where(place % 500 < 2, 7, 1.2 * y)
    return np.exp(level + 0.5 * rng.normal(size=rows))[:, None], y


def _accounts(rows: int, rng: np.random.Generator) -> Rows:
    """The codes of 1,000 accounts, each of one class."""
    account = np.arange(rows) % 1000
    return rng.permutation(1000)[account, None].astype(float), account % 2


def _hot_spots(rows: int, rng: np.random.Generator) -> Rows:
    """One site in 30 is polluted, at one of eight small spots on a map."""
    place = np.arange(rows)
    y = (place % 30 == 0).astype(np.int64)
    spots = rng.random((8, 2))[place // 30 % 8] + 0.004 * rng.normal(size=(rows, 2))
    return np.where(y[:, None], spots, rng.random((rows, 2))), y


@dataclass(frozen=True)
class Sessions(Gaussian):
    """Sessions of 10 scans of either class. Each shifts 19 channels by amounts that sum to zero."""

    def __str__(self) -> str:
        return f"sessions of 10 scans with drift in 19 channels, d = {self.distance:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        groups = np.repeat(np.arange(GROUPS // 2), 10)
        y = rng.integers(2, size=len(groups))
        blocks = []
        for strength in (1, 1, 0.5):
            drift = 100 * rng.normal(size=(GROUPS // 2, 19))
            drift -= drift.mean(axis=1, keepdims=True)
            level = strength * self.distance * np.outer(y, np.arange(19) < 4) * 19**0.5 / 4
            blocks.append(drift[groups] + level + rng.normal(size=level.shape))
        return mirrored(dataset(np.hstack(blocks), y, 2, groups))


@dataclass(frozen=True)
class Schools(Gaussian):
    """Schools of 12 pupils with a test score each, and 19 idle figures about the school."""

    def __str__(self) -> str:
        return f"schools of 12 with 19 idle figures, d = {self.distance:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        groups = np.repeat(np.arange(GROUPS // 2), 12)
        y = rng.integers(2, size=len(groups))
        blocks = []
        for strength in (1, 1, 0.5):
            score = strength * self.distance * y + rng.normal(size=len(y))
            blocks += [score[:, None], rng.normal(size=(GROUPS // 2, 19))[groups]]
        return mirrored(dataset(np.hstack(blocks), y, 2, groups))


@dataclass(frozen=True)
class Wards(Gaussian):
    """Wards of 40 with few cases or many. The latter give more of a drug, which protects."""

    def __str__(self) -> str:
        return f"wards of 40 whose doses follow their risk, d = {self.distance:g}"

    def table(self, units: int, rng: np.random.Generator, data: Path) -> Dataset:
        groups = np.repeat(np.arange(GROUPS // 2), 40)
        acute = groups % 2
        y = _mislabelled(acute, 0.25, rng)
        usual = self.distance * np.outer(acute, [1, 1, 0.25])
        usual += rng.normal(size=(GROUPS // 2, 3))[groups]
        x = usual - 0.1 * y[:, None] + 0.04 * rng.normal(size=usual.shape)
        return mirrored(dataset(x, y, 2, groups))


TENTH = (
    # The sample has just enough rows to find the balance of the flows, and no fold has.
    Cell(WIDE_LDA, Pattern("44 flows that balance but for a leak", _meters), 48, slow=True),
    # Twenty sessions show every direction of drift. Eighteen miss one, which the tested ones take.
    Cell(LDA, Sessions(10), 20, slow=True),
    # The figures just suffice to fit each school's luck, and only the full fit is on that peak.
    Cell(WIDE_LDA, Schools(1.5), 20, slow=True),
    # A hair in the scaling decides whether the next places along a lane vote, or those across it.
    Cell(NN5, Pattern("alternate lanes of a square tray", _lanes), 200, slow=True),
    # Two arms of unlike outcome get nearly one score, and a hair sets their order.
    Cell(LDA, Pattern("a trial with four arms", _arms), 1000, slow=True),
    # The margin is flat where no row is flagged, and the ripples left in it set the ranking.
    Cell(SVM, Pattern("readmissions after a high score", _readmissions), 200, slow=True),
    # Nearly all fits rank alike, but each on a scale of its own, and a few rank backwards.
    Cell(SGD, Pattern("one motor in 12 overheats", _overheating), 400, slow=True),
    # A few huge rows set the sign of the slope, so a fit's AUC is 0.95 or 0.05.
    Cell(RANGE_LOGISTIC, Pattern("transfers, 0.4% of them huge", _transfers), 500, slow=True),
    # When the class means nearly agree, each fold's slope points away from the rows that it tests.
    Cell(RANGE_LOGISTIC, spread_out(1, 0.1), 600, slow=True),
    # Only pairs of unseen accounts tie, and the last tenth of the rows removes a fifth of those.
    Cell(LOOKUP, Pattern("1,000 accounts of one class each", _accounts), 1000, slow=True),
    # A spot with one case is known to the full fit, and missed whenever that case is tested.
    Cell(NN1, Pattern("eight small polluted spots", _hot_spots), 450, slow=True),
    # Two fifths of a fold's pairs lie within a ward, where the ranking is backwards.
    Cell(LDA, Wards(6), 20, slow=True),
)
