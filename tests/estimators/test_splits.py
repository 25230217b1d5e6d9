import numpy as np
import pytest

from bounds.errors import ConfigError
from bounds.estimators.bootstrap import Bootstrap
from bounds.estimators.cv import CrossValidation
from bounds.estimators.forward import Forward
from bounds.estimators.holdout import Holdout
from bounds.estimators.split import Sample
from bounds.estimators.subsampling import Subsampling
from bounds.estimators.table import ESTIMATORS, recommended

RESAMPLING = [
    *(ESTIMATORS[name]() for name in ESTIMATORS if name not in ("resubstitution", "test")),
    CrossValidation(repeats=2, stratify=True, halvings=2),
    Holdout(stratify=True),
]


def sample(*counts, **outline):
    y = np.repeat(np.arange(len(counts)), counts)
    return Sample(y, tuple("abc"[: len(counts)]), **outline)


@pytest.mark.parametrize("estimator", RESAMPLING, ids=repr)
def test_no_group_is_on_both_sides_of_a_split(estimator):
    groups = np.sort(np.random.default_rng(0).integers(30, size=120)) * 3
    for split in estimator.splits(sample(70, 50, groups=groups, time=np.arange(120)), 0):
        train = split.training_rows(120)
        assert len(train) and len(split.test)
        assert split.role == "apparent" or not set(groups[train]) & set(groups[split.test])


@pytest.mark.parametrize("estimator", [e for e in RESAMPLING if e.name not in ("loo", "forward")])
def test_splits_follow_the_seed(estimator):
    def tested(seed):
        return [split.test.tolist() for split in estimator.splits(sample(30, 20), seed)]

    assert tested(1) == tested(1) != tested(2)


def test_each_repeat_tests_every_row_once_in_even_folds():
    splits = CrossValidation(repeats=3).splits(sample(33, 20), 0)
    for repeat in range(3):
        folds = [split.test for split in splits if split.repeat == repeat]
        assert sorted(np.concatenate(folds)) == list(range(53))
        assert {len(fold) for fold in folds} == {5, 6}


@pytest.mark.parametrize("estimator", [CrossValidation(stratify=True), Holdout(stratify=True)])
def test_stratified_parts_have_the_class_shares_of_the_whole(estimator):
    rows = sample(70, 20, 10)
    for split in estimator.splits(rows, 0):
        assert list(np.bincount(rows.y[split.test]) / len(split.test)) == [0.7, 0.2, 0.1]


@pytest.mark.parametrize("stratify", [False, True])
def test_a_class_rarer_than_the_folds_is_named(stratify):
    estimator, rows = CrossValidation(stratify=stratify), sample(60, 3)
    assert len(estimator.splits(rows, 0)) == 10
    (warning,) = estimator.warnings(rows)
    assert "'b' has 3 rows" in warning and "10 folds" in warning


def test_too_few_groups_lower_the_folds_with_a_warning():
    rows = sample(20, 20, groups=np.arange(40) % 4)
    assert len(CrossValidation().splits(rows, 0)) == 4
    assert "uses 4 folds, not 10" in CrossValidation().warnings(rows)[0]


@pytest.mark.parametrize("estimator", [CrossValidation(halvings=3), Subsampling(halvings=3)])
def test_paired_halves_share_no_row(estimator):
    halves = [set() for _ in range(6)]
    for split in estimator.splits(sample(30, 30), 0):
        if split.role == "half":
            halves[split.repeat] |= {*split.test, *split.train}
    for first, second in zip(halves[::2], halves[1::2], strict=True):
        assert len(first) == len(second) == 30 and not first & second


def test_a_bootstrap_sample_tests_the_rows_it_left_out():
    *drawn, apparent = Bootstrap().splits(sample(50, 50), 0)
    assert apparent.role == "apparent" and len(drawn) == 100
    for split in drawn:
        assert len(split.train) == 100 and set(split.test) == set(range(100)) - set(split.train)


@pytest.mark.parametrize("grouped", [False, True])
def test_forward_fits_on_the_past_alone(grouped):
    rng = np.random.default_rng(0)
    time = rng.integers(40, size=200)
    groups = (time + rng.integers(4, size=200)) // 2 if grouped else None
    splits = Forward().splits(sample(100, 100, time=time, groups=groups), 0)
    assert len(splits) >= 8
    assert all(time[split.train].max() < time[split.test].min() for split in splits)


@pytest.mark.parametrize(
    ("name", "rows", "fix"),
    [
        ("test", sample(5, 5), "test: FILE"),
        ("forward", sample(5, 5), "time: COLUMN"),
        ("forward", sample(5, 5, time=np.zeros(10, dtype=int)), "no past"),
        ("cv", sample(5, 5, groups=np.zeros(10, dtype=int)), "at least 2 groups"),
    ],
)
def test_impossible_splits_are_refused_with_the_fix(name, rows, fix):
    with pytest.raises(ConfigError, match=fix):
        ESTIMATORS[name]().splits(rows, 0)


def test_the_recommended_estimator_follows_the_data():
    assert recommended(sample(9, 9)).name == "cv"
    assert recommended(sample(9, 9, time=np.arange(18))).name == "forward"
    assert recommended(sample(9, 9, test_rows=5)).name == "test"


@pytest.mark.parametrize(
    "estimator", [CrossValidation(repeats=1000), Bootstrap(samples=10_000), Subsampling(repeats=99)]
)
def test_splits_too_large_to_hold_are_refused(estimator):
    with pytest.raises(ConfigError, match="Lower"):
        estimator.splits(sample(50_000, 50_000), 0)
