"""Forward validation, for rows ordered in time."""

import numpy as np
from pydantic import Field

from bounds.errors import ConfigError
from bounds.estimators.estimator import Estimator
from bounds.estimators.split import Sample, Split
from bounds.estimators.units import Units, require_room
from bounds.stats.arrays import Ints


class Forward(Estimator):
    """Cut the later rows into periods, and predict each period from the rows before it."""

    name = "forward"

    folds: int = Field(default=10, ge=1, description="The number of periods that are tested.")
    test_fraction: float = Field(
        default=0.5, gt=0, lt=1, description="The share of rows, the latest, that the periods hold."
    )

    def splits(self, sample: Sample, seed: int) -> list[Split]:
        if sample.time is None:
            raise ConfigError(
                "The estimator 'forward' needs the order of the rows. "
                "Add `time: COLUMN` to the data set."
            )
        splits = self.periods(sample)
        if not splits:
            what = "row" if sample.groups is None else "group"
            raise ConfigError(
                f"The estimator 'forward' finds no {what} that ends before a later one begins, so "
                "there is no past to fit on. Check the `time` column, or use 'cv'."
            )
        return splits

    def warnings(self, sample: Sample) -> list[str]:
        used = len(self.periods(sample))
        if not 0 < used < self.folds:
            return []
        return [
            f"There are too few distinct times, so forward uses {used} folds, not {self.folds}."
        ]

    def periods(self, sample: Sample) -> list[Split]:
        """The splits that the sample allows, which may be none."""
        if sample.time is None:
            return []
        units = Units.of(sample)
        begins, ends = _spans(units, sample.time)
        first = len(units) - units.share(self.test_fraction)
        folds = min(self.folds, len(units) - first)
        require_room(folds * len(sample), self.name, "folds")
        places = first + np.arange(folds) * (len(units) - first) // folds
        # No period can start before the first unit has ended.
        usable = np.sort(begins[begins > ends.min()])
        if not len(usable):
            return []
        cuts = np.unique(np.maximum(np.sort(begins)[places], usable[0]))
        period = (np.searchsorted(cuts, begins, side="right") - 1)[units.of_row]
        # A group that is still running at a cut would show the future, so it is not fitted on.
        return [
            Split(np.flatnonzero(period == index), np.flatnonzero(ends[units.of_row] < cut))
            for index, cut in enumerate(cuts)
        ]


def _spans(units: Units, time: Ints) -> tuple[Ints, Ints]:
    """When each unit begins and ends."""
    begins, ends = np.full(len(units), time.max()), np.full(len(units), time.min())
    np.minimum.at(begins, units.of_row, time)
    np.maximum.at(ends, units.of_row, time)
    return begins, ends
