"""A separate test file."""

import numpy as np

from bounds.errors import ConfigError
from bounds.estimators.estimator import Estimator
from bounds.estimators.split import Sample, Split


class SeparateFile(Estimator):
    """Fit on all rows and test on the data set's `test` file."""

    name = "test"

    def splits(self, sample: Sample, seed: int) -> list[Split]:
        if not sample.test_rows:
            raise ConfigError(
                "The estimator 'test' needs a test file. Add `test: FILE` to the data set, "
                "or use 'holdout'."
            )
        return [Split(np.arange(sample.test_rows), np.arange(len(sample)), on_test_file=True)]
