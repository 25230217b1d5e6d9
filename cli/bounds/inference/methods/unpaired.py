"""Tests that ignore that both classifiers met the same rows."""

import numpy as np

from bounds.inference.evidence import Pairs
from bounds.inference.methods.method import (
    TestMethod,
)
from bounds.stats import unpaired
from bounds.stats.arrays import Floats

_UNPAIRED = "The two classifiers were tested on separate rows, which here they were not."


def _fisher(pairs: Pairs) -> Floats:
    evidence = pairs.evidence
    errors, rows = np.rint(evidence.count(evidence.estimate)), np.rint(pairs.units)
    tables = np.column_stack([errors[pairs.a], rows, errors[pairs.b], rows]).astype(np.int64)
    return np.array([unpaired.fisher_exact(*table) for table in tables.tolist()])


def _pooled_z(pairs: Pairs) -> Floats:
    errors = pairs.evidence.count(pairs.evidence.estimate)
    return unpaired.pooled_z(errors[pairs.a], pairs.units, errors[pairs.b], pairs.units)


METHODS = (
    TestMethod(
        "pooled_z",
        "The unpaired z-test.",
        _UNPAIRED,
        _pooled_z,
        "textbook",
        in_a_paper="the z-test for two independent proportions",
    ),
    TestMethod(
        "fisher_exact", "Fisher's exact test.", _UNPAIRED, _fisher, in_a_paper="Fisher's exact test"
    ),
)
