"""A code that one row or group alone has is replaced by one that no fit has seen."""

import numpy as np
import pytest

from bounds.data.dataset import Column, Dataset
from bounds.fitting import codes
from bounds.fitting.codes import as_if_new
from bounds.fitting.probes import probe_rows


def table(*columns, groups=None, categories=None):
    x = np.column_stack(columns).astype(float)
    named = tuple(Column(f"x{j}", j + 1, categories) for j in range(len(columns)))
    return Dataset(x, np.arange(len(x)) % 2, named, ("a", "b"), np.arange(len(x)), groups=groups)


def renewed(dataset, seed=0):
    return as_if_new(dataset, np.arange(len(dataset)), seed)


@pytest.mark.parametrize("seed", range(20))
def test_just_the_codes_of_one_holder_become_unseen_ones_next_to_them(seed, monkeypatch):
    monkeypatch.setattr(codes, "_BLOCK", 120)  # two columns at a time
    rng = np.random.default_rng(seed)
    groups = rng.integers(25, size=60) if seed % 2 else None
    unit = np.arange(60) if groups is None else groups
    x = np.column_stack([rng.integers(size, size=60) for size in (2, 30, 70, 900)] + [unit])
    x = np.where(rng.random(x.shape) < 0.1, np.nan, x)
    for old, new in zip(x.T, renewed(table(*x.T, groups=groups), seed).T, strict=True):
        lone = np.array([len(set(unit[old == value])) == 1 for value in old])
        lone &= len(set(old[lone])) >= 3
        assert np.array_equal(old[~lone], new[~lone], equal_nan=True)
        assert not np.isin(new[lone], old).any()
        assert (np.abs(new - old)[lone] <= 1).all()
        assert ((np.nanmin(old) < new[lone]) & (new[lone] < np.nanmax(old))).all()


def test_a_new_code_is_whole_where_there_is_room():
    spaced, dense = renewed(table(np.arange(10) * 2, np.arange(10))).T
    assert (spaced % 2 == 1).all()
    assert (dense % 1 == 0.5).all()


def test_a_category_of_one_row_becomes_one_that_was_not_seen():
    dataset = table([0, 0, 1, 2, 3, np.nan], categories=tuple("abcd"))
    assert np.array_equal(renewed(dataset)[:, 0], [0, 0, 4, 4, 4, np.nan], equal_nan=True)


def test_a_decimal_is_a_code_only_if_the_rows_of_one_group_share_it():
    groups = np.arange(12) // 3
    own, shared = np.arange(12) + 0.25, groups + 0.25
    found = renewed(table(own, shared, groups=groups))
    assert np.array_equal(found[:, 0], own)
    assert np.abs(found[:, 1] - shared).tolist() == [0.5] * 12
    assert renewed(table(own, shared)) is None


def test_a_stray_value_or_two_make_no_code():
    assert renewed(table([0, 0, 0, 0, 1, 7])) is None


def test_probes_bring_a_new_code_about_as_often_as_new_rows_do():
    seen = np.random.default_rng(0).integers(400, size=300) * 3
    found = probe_rows(table(seen), 0).x[:, 0]
    assert np.mean(~np.isin(found, seen)) == pytest.approx(1 - len(set(seen)) / 400, abs=0.07)
    once = [code for code in seen if np.sum(seen == code) == 1]
    assert np.isin(found, once).mean() > 0.2  # 35% of new rows do
