"""One random split."""

import numpy as np
from pydantic import Field

from bounds.estimators.estimator import Estimator
from bounds.estimators.split import Sample, Split
from bounds.estimators.units import Units
from bounds.stats.seeds import generator


class Holdout(Estimator):
    """Set a random part of the rows aside, fit on the rest, and test on that part."""

    name = "holdout"

    test_fraction: float = Field(
        default=0.3, gt=0, lt=1, description="The share of rows set aside."
    )
    stratify: bool = Field(
        default=False,
        description="Give both parts the same class shares, which voids the guarantee.",
    )

    def splits(self, sample: Sample, seed: int) -> list[Split]:
        units = Units.of(sample)
        units.require(2, self.name)
        rng = generator(seed, self.name)
        order = units.shuffled(rng, self.stratify)
        tested = units.share(self.test_fraction)
        # Even steps through the order take each class's share, to within one unit.
        places = (np.arange(tested) * len(units) + rng.integers(len(units))) // tested
        return [Split(test=units.rows(order[places]))]
