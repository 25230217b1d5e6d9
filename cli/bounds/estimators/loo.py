"""Leave-one-out."""

import numpy as np

from bounds.estimators.estimator import Estimator
from bounds.estimators.split import Sample, Split
from bounds.estimators.units import Units


class LeaveOneOut(Estimator):
    """Predict each row, or each group, from all the others."""

    name = "loo"

    def splits(self, sample: Sample, seed: int) -> list[Split]:
        units = Units.of(sample)
        units.require(2, self.name)
        rows = np.argsort(units.of_row, kind="stable")
        ends = np.cumsum(np.bincount(units.of_row)).tolist()
        return [Split(test=rows[start:end]) for start, end in zip([0, *ends], ends, strict=False)]
