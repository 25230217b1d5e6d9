import itertools

import numpy as np
import pytest
from scipy import stats

from bounds.stats import ranks

FIVE = [
    [0.1, 0.12, 0.15],
    [0.2, 0.25, 0.22],
    [0.05, 0.04, 0.09],
    [0.3, 0.33, 0.35],
    [0.11, 0.14, 0.18],
]


@pytest.mark.parametrize(
    ("errors", "means", "expected"),
    [
        (FIVE, [1.2, 2.0, 2.8], (6.4, 0.0407622039783662, 7.11111111111111, 0.01679616)),
        (
            [*FIVE, [0.2, 0.2, 0.3]],
            [1.25, 1.91666666666667, 2.83333333333333],
            (7.58333333333333, 0.0225579738800561, 8.58490566037736, 0.00675409068588714),
        ),
    ],
)
def test_friedman_gives_the_reference_values(errors, means, expected):
    found = ranks.mean_ranks(np.array(errors))
    test = ranks.friedman(found, len(errors))
    assert found == pytest.approx(means)
    assert (test.chi2, test.p_chi2, test.f, test.p) == pytest.approx(expected, rel=1e-9)


def test_identical_rankings_get_the_chance_that_they_happen():
    test = ranks.friedman(np.array([1.0, 2.0, 3.0]), 4)
    assert test.f is None
    assert test.p == pytest.approx(6**-3)


def test_classifiers_that_tie_everywhere_do_not_differ():
    errors = np.array([[0.1 + 0.2, 0.3]] * 6)
    gaps = ranks.differences(errors, np.array([0]), np.array([1]))
    assert ranks.friedman(ranks.mean_ranks(errors), 6).p == 1
    assert ranks.wilcoxon(gaps).p == 1


def test_the_critical_difference_is_the_reference_value_and_that_of_scipy():
    assert ranks.critical_difference(4, 14, 0.05) == pytest.approx(1.25355914711761, rel=1e-9)
    for k, delta in ((2, 0.1), (30, 0.01), (500, 0.05)):
        q = stats.studentized_range.isf(delta, k, np.inf) / np.sqrt(2)
        expected = q * np.sqrt(k * (k + 1) / 60)
        assert ranks.critical_difference(k, 10, delta) == pytest.approx(expected, rel=1e-6)


def test_wilcoxon_gives_the_reference_value():
    found = ranks.wilcoxon(np.array([[0.02, -0.01, 0.03, 0.0, 0.05, 0.02, 0.04, -0.03, 0.06]]))
    assert (found.negative, found.p) == (5.5, 0.0859375)


def test_wilcoxon_is_exact_with_ties_and_zeros():
    gaps = np.random.default_rng(0).integers(-3, 5, size=(40, 8)).astype(float)
    for row, p in zip(gaps, ranks.wilcoxon(gaps).p, strict=True):
        row = row[row != 0]
        rank = stats.rankdata(abs(row))
        sums = np.array(list(itertools.product([0, 1], repeat=len(row)))) @ rank
        smaller = min(rank[row > 0].sum(), rank[row < 0].sum())
        assert p == pytest.approx(min(1, 2 * np.mean(sums <= smaller)))


@pytest.mark.parametrize("pairs", [1, 3, 10, 435])
def test_with_one_data_set_fewer_even_a_clean_sweep_proves_nothing(pairs):
    needed = ranks.fewest_datasets(pairs, 0.05)
    enough, fewer = (ranks.wilcoxon(np.ones((1, n))).p[0] for n in (needed, needed - 1))
    assert enough * pairs <= 0.05 < fewer * pairs
