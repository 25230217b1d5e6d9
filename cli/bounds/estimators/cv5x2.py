"""The 5x2 cross-validation of Dietterich (1998)."""

from bounds.estimators.estimator import Estimator
from bounds.estimators.split import Sample, Split
from bounds.estimators.units import Units
from bounds.stats.seeds import generator


class FiveByTwo(Estimator):
    """Two-fold cross-validation over five shuffles, for the 5x2 cv t and F tests."""

    name = "cv5x2"

    def splits(self, sample: Sample, seed: int) -> list[Split]:
        units = Units.of(sample)
        units.require(2, self.name)
        return [
            split
            for repeat in range(5)
            for split in units.folds(units.shuffled(generator(seed, self.name, repeat)), 2, repeat)
        ]
