"""The study's quick learners predict what the product's own code does."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from benchmarks.calibration import learners, quick
from benchmarks.calibration.fits import true_ranking
from benchmarks.calibration.populations import Gaussian, draw, monk, small_classes, spread_out
from benchmarks.calibration.quick.job import Ask, Job

TWO, THREE = Gaussian(1.5), Gaussian(2, (0.5, 0.3, 0.2))


def job_on(population):
    """All rows, two folds' worth, and a bootstrap sample; on the first block of columns."""
    rng = np.random.default_rng(0)
    table = population.table(60, rng, None)
    width = len(table.columns) // 3
    table = replace(table, x=table.x[:, :width], columns=table.columns[:width])
    trains = [np.arange(60), np.arange(54), np.arange(7, 60), np.sort(rng.integers(60, size=60))]
    asks = [
        Ask(fits, table.x[rng.integers(len(table), size=(len(fits), size))])
        for fits, size in ((np.arange(4), 150), (np.array([3, 1, 3]), 5))
    ]
    return Job(draw(table, 60, rng), trains, asks, seed=3)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("learner", "population"),
    [
        *((each, THREE) for each in (learners.LDA, learners.MAJORITY, learners.TUNED_KNN)),
        *((each, own) for each in (learners.NN1, learners.NN7) for own in (THREE, monk())),
        (learners.NN1, small_classes(20)),
        *((each, own) for each in (learners.SVM, learners.NETWORK) for own in (TWO, THREE)),
        *((each, own) for each in (learners.CART, learners.OWN_TREE) for own in (THREE, monk())),
        (learners.WIDE_LDA, spread_out(55, 4)),
        (learners.PERCEPTRON, TWO),
        (learners.SGD, TWO),
        (learners.FOREST, THREE),
        (replace(learners.BOOSTING, settings={"n_estimators": 20, "max_depth": 1}), TWO),
        (learners.TUNED_CART, TWO),
        (learners.TUNED_OWN_TREE, monk()),
    ],
    ids=lambda each: getattr(each, "name", None) or str(each),
)
def test_a_quick_learner_predicts_as_the_product(learner, population, monkeypatch):
    job, classifier = job_on(population), learner.on(None)
    wanted = quick.plain(classifier, job)
    if quick.RECENT_LIBRARIES:  # else some have no quick way, and must not be given a wrong one
        monkeypatch.delattr(quick.tuning, "fit")
    for found, own in zip(quick.answers([classifier], job)[0], wanted, strict=True):
        assert (found.labels == own.labels).all()
        if found.scores is not None:
            assert found.scores == pytest.approx(own.scores, abs=1e-3)


def test_the_true_metrics_of_scores_are_scikit_learns():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=300)
    score = np.round(0.2 * y + 0.8 * rng.random(300), 1)
    peers = metrics.roc_auc_score, metrics.average_precision_score, metrics.brier_score_loss
    found = true_ranking(np.array([[1 - score, score]]), y)
    assert found == pytest.approx([peer(y, score) for peer in peers])
