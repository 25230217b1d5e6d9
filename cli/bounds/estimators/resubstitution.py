"""The apparent error."""

import numpy as np

from bounds.estimators.estimator import Estimator
from bounds.estimators.split import Sample, Split


class Resubstitution(Estimator):
    """Fit on all rows and test on the same rows: optimistic, so it gets no interval."""

    name = "resubstitution"

    def splits(self, sample: Sample, seed: int) -> list[Split]:
        rows = np.arange(len(sample))
        return [Split(test=rows, train=rows)]
