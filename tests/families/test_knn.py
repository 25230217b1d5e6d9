from collections import Counter

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from bounds.families.family import Training
from bounds.families.knn import FAMILY, KnnSettings


def predict(x, y, queries, classes=None, **settings):
    x, y = np.array(x, dtype=float), np.array(y)
    training = Training(x, y, classes or y.max() + 1, 0, np.zeros(len(y), dtype=bool))
    return FAMILY.fit(KnnSettings(**settings), training).predict(np.array(queries, dtype=float))


def by_the_stated_rule(x, y, query, k):
    """On whole numbers, whose distances are exact."""
    distances = [sum((a - b) ** 2 for a, b in zip(row, query, strict=True)) for row in x]
    votes = Counter(c for c, d in zip(y, distances, strict=True) if d <= sorted(distances)[k - 1])

    def standing(c):
        own = [i for i, label in enumerate(y) if label == c]
        return -votes[c], min(distances[i] for i in own), -len(own), sorted(x[i] for i in own)

    return min(votes, key=standing)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
@pytest.mark.parametrize("k", [1, 7])
def test_without_ties_it_equals_scikit_learn(metric, k):
    rng = np.random.default_rng(k)
    x, y, queries = rng.normal(size=(700, 5)), rng.integers(2, size=700), rng.normal(size=(900, 5))
    expected = KNeighborsClassifier(k, metric=metric).fit(x, y).predict(queries)
    assert predict(x, y, queries, k=k, metric=metric).tolist() == expected.tolist()


def test_a_tied_vote_goes_to_the_nearest_tied_class():
    assert predict([[0], [3]], [0, 1], [[1], [2]], k=2).tolist() == [0, 1]


def test_every_row_as_near_as_the_kth_votes():
    assert predict([[1, 0], [0, 1], [-1, 0]], [0, 1, 1], [[0, 0]], k=1).tolist() == [1]


def test_rounding_does_not_break_a_tie():
    # In floating point, 0.3 - 0.2 is less than 0.2 - 0.1.
    assert predict([[0.3], [0.1], [0.1]], [0, 1, 1], [[0.2]], k=1).tolist() == [1]


@pytest.mark.parametrize("seed", range(8))
def test_ties_follow_the_stated_rule_whatever_the_class_names_and_row_order(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(3, size=(36, 2)), np.arange(36) % 3
    queries, k = rng.integers(-1, 4, size=(40, 2)), int(rng.integers(1, 12))
    expected = [by_the_stated_rule(x.tolist(), y.tolist(), q, k) for q in queries.tolist()]
    assert predict(x, y, queries, k=k).tolist() == expected
    order, renamed = rng.permutation(36), rng.permutation(3)
    assert predict(x[order], renamed[y[order]], queries, k=k).tolist() == renamed[expected].tolist()


def test_huge_values_do_not_hide_small_distances():
    x = np.array([[1e9 + i / 8] for i in range(60)] + [[-1e9]] * 60)
    y = np.arange(120) % 2
    assert predict(x, y, x[:60] + 1 / 64, k=1).tolist() == y[:60].tolist()


def test_auto_k_is_odd_and_grows_more_slowly_than_the_rows():
    assert KnnSettings(k="auto").neighbours(np.array([2, 25, 100, 10_000])).tolist() == [
        1,
        5,
        11,
        101,
    ]
