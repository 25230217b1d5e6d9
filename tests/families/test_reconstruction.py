"""The premises of the theorems: priors sum to 1 at most, and other rows play no part."""

import math
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from bounds.families.certified import tree
from bounds.families.certified.compressing import Rows
from bounds.families.certified.condensed_nn import CondensedNearestNeighbour
from bounds.families.certified.margin_scm import MarginSetCoveringMachine
from bounds.families.certified.pick_to_learn import PickToLearn
from bounds.families.certified.scm import SetCoveringMachine
from bounds.families.certified.svm import CertifiedSVC
from bounds.families.certified.tree import CompressionTree

TWO_CLASSES = [
    SetCoveringMachine(),
    SetCoveringMachine("disjunction", penalty=0.5),
    MarginSetCoveringMachine(),
    MarginSetCoveringMachine("disjunction", max_bits=3),
]
ANY_CLASSES = [
    CondensedNearestNeighbour(),
    CompressionTree(),
    CompressionTree(prune=True),
    CertifiedSVC(gamma="scale"),
    CertifiedSVC("linear", C=0.01),
    PickToLearn(KNeighborsClassifier(1)),
]
QUERIES = np.random.default_rng(1).integers(-8, 9, size=(300, 2)) / 2


def sample(seed, classes=2, rows=40):
    """Rows with ties and contradictory twins. Every other seed sets aside one class only."""
    rng = np.random.default_rng(seed)
    y = rng.integers(classes, size=rows)
    x = np.round(rng.normal(size=(rows, 2)) + y[:, None])
    aside = np.arange(rows) < 6
    y[aside] = y[0] if seed % 2 else y[aside]
    return x, y, aside


@pytest.mark.parametrize(
    ("learner", "classes"),
    [*product(TWO_CLASSES + ANY_CLASSES, [2]), *product(ANY_CLASSES, [4])],
    ids=str,
)
def test_set_aside_rows_compression_set_and_message_rebuild_the_classifier(learner, classes):
    for seed in range(4):
        x, y, aside = sample(seed, classes)
        fitted = clone(learner).fit(x, y, aside)
        assert not aside[fitted.compression_set_].any()
        known = np.r_[np.flatnonzero(aside), fitted.compression_set_][::-1]
        kept = np.flatnonzero(~aside[known])
        rebuilt = clone(learner).restore(x[known], y[known], aside[known], kept, fitted.message_)
        assert np.array_equal(rebuilt.predict(QUERIES), fitted.predict(QUERIES))
        assert rebuilt.log_prior_ == fitted.log_prior_

        order = np.random.default_rng(seed).permutation(len(y))
        shuffled = clone(learner).fit(x[order], y[order], aside[order])
        assert np.array_equal(shuffled.predict(QUERIES), fitted.predict(QUERIES))


@pytest.mark.parametrize("learner", TWO_CLASSES + ANY_CLASSES, ids=str)
def test_a_class_that_no_set_aside_row_has_can_still_be_predicted(learner):
    x = np.r_[np.linspace(0, 1, 20), np.linspace(1.05, 1.1, 200)][:, None]
    y = np.repeat(["common", "rare"], [20, 200])
    aside = np.isin(np.arange(220), [0, 10, 19])
    assert clone(learner).fit(x, y, aside).predict([[1.08]]) == ["rare"]


@pytest.mark.parametrize("learner", TWO_CLASSES + ANY_CLASSES, ids=str)
@pytest.mark.parametrize("rows", [1, 2, 9])
def test_rows_of_one_class_give_that_class(learner, rows):
    fitted = clone(learner).fit(QUERIES[:rows], [7] * rows)
    assert set(fitted.predict(QUERIES)) == {7}


def known_rows(aside_labels, kept_labels):
    labels = np.array(aside_labels + kept_labels)
    x = np.arange(2.0 * len(labels)).reshape(-1, 2)
    return Rows.sort(x, labels, np.arange(len(labels)) < len(aside_labels))


def subsets(items):
    return [list(each) for size in range(len(items) + 1) for each in combinations(items, size)]


def witnesses(aside_labels, size):
    return [[]] + ([[row] for row in range(size)] if len(aside_labels) == 1 else [])


@pytest.mark.parametrize("aside_labels", [[0, 1], [0]])
def test_the_priors_of_all_scm_messages_sum_to_at_most_1(aside_labels):
    kept = [0, 1, 1, 0, 1, 1]
    known = known_rows(aside_labels, kept)
    messages = [
        {"default": [default], "witness": witness, "borders": borders}
        for default, witness in product([0, 1], witnesses(aside_labels, 6))
        for borders in subsets([i for i in range(6) if kept[i] == default and i not in witness])
    ]
    assert 0.8 < sum(math.exp(SetCoveringMachine().rebuild(known, m)) for m in messages) <= 1


@pytest.mark.parametrize("aside_labels", [[0, 1], [0]])
def test_the_priors_of_all_margin_scm_messages_sum_to_at_most_1(aside_labels):
    known, total = known_rows(aside_labels, [0, 1]), 0.0
    codes = [(bits, value) for bits in range(5) for value in range(2**bits)]
    for default, witness in product([0, 1], witnesses(aside_labels, 2)):
        for radii in product(codes, repeat=2 - len(witness)):
            bits, values = zip(*radii, strict=True)
            message = {"default": [default], "witness": witness, "bits": bits, "radii": values}
            total += math.exp(MarginSetCoveringMachine().rebuild(known, message))
    assert 0.75 < total <= 1


def shapes(splits):
    """The features of every tree of this size over two features."""
    if splits == 0:
        return [[-1]]
    return [
        [feature, *left, *right]
        for feature, size in product([0, 1], range(splits))
        for left, right in product(shapes(size), shapes(splits - 1 - size))
    ]


def test_the_priors_of_all_trees_sum_to_at_most_1_in_both_descriptions():
    known, compression, occam = known_rows([0, 1], [0, 2]), 0.0, 0.0
    for splits in range(3):
        for features, rows, classes in product(
            shapes(splits), product(range(2), repeat=splits), product(range(3), repeat=splits + 1)
        ):
            model = CompressionTree()
            message = {"features": features, "rows": rows, "classes": classes}
            compression += math.exp(model.rebuild(known, message))
            assert (model.occam_log_prior_ is None) == (2 in classes)
            if model.occam_log_prior_ is not None and not any(rows):
                occam += math.exp(model.occam_log_prior_) * tree.THRESHOLDS**splits
    # Sizes 0 to 2 have this share of the prior over sizes, and use up exactly that.
    share = 6 / math.pi**2 * (1 + 1 / 4 + 1 / 9)
    assert [compression, occam] == pytest.approx([share, share])


def test_thresholds_lie_on_a_grid_that_the_counted_rows_cannot_move():
    x, y, aside = sample(0, rows=200)
    x += np.random.default_rng(0).normal(size=x.shape)
    grid = tree._grid(Rows.sort(x[aside], y[aside], aside[aside]))
    assert np.isfinite(grid).sum(axis=1).tolist() == [tree.THRESHOLDS] * 2
    fitted = CompressionTree().fit(x, y, aside)
    asked = fitted.features_ >= 0
    assert asked.sum() > 5
    for feature, threshold in zip(fitted.features_[asked], fitted.thresholds_[asked], strict=True):
        assert threshold in grid[feature, :-1]


@pytest.mark.parametrize(
    "learner",
    [
        PickToLearn(),
        PickToLearn(max_picks=3),
        PickToLearn(KNeighborsClassifier(3)),
        PickToLearn(QuadraticDiscriminantAnalysis(reg_param=0.1)),
    ],
    ids=str,
)
def test_pick_to_learn_is_preferent(learner):
    for seed, classes in enumerate([2, 2, 3, 3]):
        x, y, aside = sample(seed, classes)
        fitted = clone(learner).fit(x, y, aside)
        needed = aside | (fitted.predict(x) != y)
        needed[fitted.compression_set_] = True
        left = np.flatnonzero(needed | (np.arange(len(y)) % 3 == 0))[::-1]
        assert len(left) < len(y)
        again = clone(learner).fit(x[left], y[left], aside[left])
        table = np.column_stack([x, y])
        picks = table[fitted.compression_set_], table[left][again.compression_set_]
        assert sorted(picks[0].tolist()) == sorted(picks[1].tolist())


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
@pytest.mark.parametrize("cost", [0.01, 1.0, 100.0])
def test_dropping_rows_outside_the_margin_leaves_the_svm_as_it_is(kernel, cost):
    for seed in range(8):
        rng = np.random.default_rng(seed)
        y = rng.integers(2, size=50)
        x, aside = rng.normal(size=(50, 2)) + 2 * y[:, None], np.arange(50) < 4
        learner = CertifiedSVC(kernel, cost, degree=2, class_weight={1: 1 + seed % 2})
        fitted = clone(learner).fit(x, y, aside)
        inside = (2 * y - 1) * fitted.decision_function(x) <= 1 + 1e-6
        assert 0 <= fitted.preferent_size(x, y, aside) - (inside & ~aside).sum() <= 2
        left = inside | aside | (rng.random(50) < 0.3)
        again = clone(learner).fit(x[left], y[left], aside[left])
        values = again.decision_function(QUERIES), fitted.decision_function(QUERIES)
        assert values[0] == pytest.approx(values[1], abs=1e-4, rel=1e-4)


def test_of_the_optimal_biases_the_svm_takes_the_one_nearest_to_zero():
    # Both rows are inside the margin for every bias from about -1 to 1.
    x, y, aside = np.array([[3.0], [4.0]]), np.array([0, 1]), np.array([True, False])
    assert SVC(kernel="linear", C=0.01).fit(x, y).intercept_[0] != 0
    assert CertifiedSVC("linear", 0.01).fit(x, y, aside).intercept_[0] == 0


def test_an_inexact_svm_pays_for_its_inexactness():
    x, y, aside = sample(0, rows=100)
    fitted = CertifiedSVC().fit(x + 2 * y[:, None], y, aside)
    sizes = []
    for shrink in (1.0, 0.99999, 0.5):
        fitted.dual_coef_ = fitted.dual_coef_ * shrink
        sizes.append(fitted.preferent_size(x + 2 * y[:, None], y, aside))
    assert sizes[0] < sizes[1] < sizes[2] == 94


def test_the_duality_gap_bounds_the_distance_to_the_exact_weights():
    x, y, aside = sample(2, rows=100)
    rows = Rows.sort(x, y, aside)
    ((_, duel),) = CertifiedSVC("linear")._duels(rows)
    exact = duel.solve()
    rough = duel.assess(replace(duel, costs=duel.costs / 20).solve().coefficients)
    distance = np.linalg.norm((exact.coefficients - rough.coefficients) @ duel.x)
    assert exact.weight_error < 1e-3 < distance <= rough.weight_error
