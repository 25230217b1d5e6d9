"""The .632 and .632+ bootstrap of Efron (1983) and Efron and Tibshirani (1997)."""

import numpy as np
from pydantic import Field

from bounds.estimators.estimator import Estimator
from bounds.estimators.split import Sample, Split
from bounds.estimators.units import Units, require_room
from bounds.stats.seeds import generator


class Bootstrap(Estimator):
    """Fit on rows drawn with replacement and test on those left out; reports .632+."""

    name = "bootstrap"

    samples: int = Field(
        default=100, ge=1, le=10_000, description="The number of bootstrap samples."
    )

    def splits(self, sample: Sample, seed: int) -> list[Split]:
        units = Units.of(sample)
        units.require(2, self.name)
        require_room(self.samples * len(sample) * 1.37, self.name, "samples")
        rng = generator(seed, self.name)
        rows = np.arange(len(sample))
        splits: list[Split] = []
        while len(splits) < self.samples:
            drawn = rng.integers(len(units), size=len(units))
            copies = np.bincount(drawn, minlength=len(units))[units.of_row]
            left_out = np.flatnonzero(copies == 0)
            if len(left_out):
                splits.append(Split(left_out, np.repeat(rows, copies), repeat=len(splits)))
        return [*splits, Split(test=rows, train=rows, role="apparent")]
