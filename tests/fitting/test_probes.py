"""The probe rows, and the splits whose fits predict them."""

import numpy as np
import pytest

from bounds.data.dataset import Column, Dataset
from bounds.estimators.bootstrap import Bootstrap
from bounds.estimators.cv import CrossValidation
from bounds.estimators.loo import LeaveOneOut
from bounds.estimators.split import Sample
from bounds.fitting.probes import probe_rows, probed_splits, stand_ins

Y = np.random.default_rng(0).permutation(np.repeat([0, 1, 3], [90, 9, 1]))
CLASSES = ("common", "rare", "absent", "lone")


@pytest.fixture
def dataset():
    x = np.arange(600.0).reshape(100, 6) // 12  # each value is in two rows
    x[x[:, 0] % 3 == 0, 0] = np.nan
    return Dataset(x, Y, tuple(Column(f"x{j}", j + 1) for j in range(6)), CLASSES, np.arange(100))


def test_each_cell_of_a_probe_comes_from_one_of_two_rows_of_one_class(dataset):
    probes = probe_rows(dataset, 0)
    first, second = probes.parents.T
    assert (Y[first] == Y[second]).all()
    assert ((first != second) == (Y[first] != 3)).all()
    own, other = (np.isclose(probes.x, dataset.x[each], equal_nan=True) for each in (first, second))
    assert (own | other).all()
    assert own[own != other].mean() == pytest.approx(0.5, abs=0.04)


def test_a_decimal_that_occurs_once_is_moved_among_its_class_and_no_repeated_value_is():
    rng, y = np.random.default_rng(0), np.arange(200) % 2
    once = rng.random(200) + 5 * y
    gappy = np.where(np.arange(200) % 5, once, np.nan)
    x = np.column_stack([once, gappy, once.round(1), rng.permutation(200) // 2])
    columns = tuple(Column(f"x{j}", j + 1) for j in range(4))
    probes = probe_rows(Dataset(x, y, columns, ("a", "b"), np.arange(200)), 0)
    copied = [np.isin(probes.x[:, j], x[:, j]).mean() for j in (0, 2, 3)]
    assert copied == pytest.approx([0, 1, 1], abs=0.1)
    nearest = np.abs(x[probes.parents, 0] - probes.x[:, [0]]).min(axis=1)
    assert nearest.max() < 0.25
    assert np.isnan(probes.x[:, 1]).mean() == pytest.approx(0.2, abs=0.07)


def test_a_rare_class_gets_more_than_its_share_of_probes(dataset):
    y = Y[probe_rows(dataset, 0).parents[:, 0]]
    halfway = [(0.9 + 1 / 3) / 2, (0.09 + 1 / 3) / 2, 0, (0.01 + 1 / 3) / 2]
    assert np.bincount(y) / len(y) == pytest.approx(halfway, abs=0.005)


def test_the_seed_decides_the_probes(dataset):
    first, again, other = (probe_rows(dataset, seed).x for seed in (0, 0, 1))
    assert np.array_equal(first, again, equal_nan=True)
    assert not np.array_equal(first, other, equal_nan=True)


@pytest.mark.parametrize(
    ("estimator", "probed"),
    [
        (CrossValidation(repeats=5, halvings=1), range(10)),
        (CrossValidation(folds=5), range(5)),
        (Bootstrap(samples=3), range(3)),
        (CrossValidation(folds=20), range(0, 20, 2)),
    ],
)
def test_a_few_main_splits_are_probed(estimator, probed):
    splits = estimator.splits(Sample(Y, CLASSES), 0)
    assert probed_splits(splits) == list(probed)
    assert not stand_ins(splits, Sample(Y, CLASSES), 0)


@pytest.mark.parametrize(
    "estimator", [LeaveOneOut(), CrossValidation(folds=25), Bootstrap(samples=1)]
)
def test_ten_folds_stand_in_for_splits_that_cannot_show_how_fits_differ(estimator):
    sample = Sample(Y, CLASSES)
    folds = stand_ins(estimator.splits(sample, 0), sample, 0)
    first_shuffle = CrossValidation(repeats=5).splits(sample, 0)[:10]
    assert [each.test.tolist() for each in folds] == [each.test.tolist() for each in first_shuffle]
