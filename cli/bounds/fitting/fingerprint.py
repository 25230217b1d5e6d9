"""A short name for a fit, by what it does: the bytes of two equal models may well differ."""

import warnings
from contextlib import suppress
from dataclasses import astuple

import numpy as np

from bounds.data.dataset import Dataset
from bounds.fitting.fitted import Fitted
from bounds.metrics.prediction import Prediction
from bounds.stats.arrays import Floats
from bounds.stats.seeds import generator
from bounds.store.files import identify

_ROWS = 200
_DECIMALS = 5  # of a score; the last bits depend on the machine


def witnesses(dataset: Dataset) -> Floats:
    """Rows of cells from any rows: between the classes, where fits differ. No seed changes them."""
    rows = generator(0, "fingerprint").integers(len(dataset), size=(_ROWS, dataset.x.shape[1]))
    return np.take_along_axis(dataset.x, rows, axis=0)


def fingerprint(
    fitted: Fitted, dataset: Dataset, rows: Floats, said: Prediction | None = None
) -> str | None:
    """Of its data, size and threshold, and what it says, or `said`, of the `witnesses`."""
    with suppress(Exception, SystemExit), warnings.catch_warnings(action="ignore"):  # foreign code
        said = said or fitted.prediction(rows)
        scores = None if said.scores is None else (np.round(said.scores, _DECIMALS) + 0.0).tolist()
        about: tuple[object, ...] = dataset.fingerprint, fitted.size, fitted.classifier.threshold
        if fitted.cut is not None:
            about += tuple(round(each, _DECIMALS) for each in astuple(fitted.cut))
        return identify((*about, said.labels.tolist(), scores))
    return None
