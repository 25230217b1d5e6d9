"""Classifiers that only guess are told from those that learn."""

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier

from bounds.estimators.cv import CrossValidation
from bounds.estimators.split import Sample
from bounds.inference.guessing import wavering
from bounds.inference.level import Level
from bounds.inference.losses import Losses
from bounds.inference.statements import intervals
from bounds.inference.trials import Outline, Trials


def split_up(y, estimator, seed):
    splits = estimator.splits(Sample(y, ("x", "y")), seed)
    outline = Outline(y, ("x", "y"))
    return splits, Trials.from_splits(estimator.name, estimator.model_dump(), splits, outline)


@pytest.mark.parametrize(("strategy", "true"), [("stratified", 0.25), ("uniform", 0.5)])
@pytest.mark.parametrize("estimator", [CrossValidation(), CrossValidation(repeats=5)])
def test_random_guesses_that_every_split_repeats_do_not_pass_for_many_draws(
    strategy, true, estimator
):
    y, covered = (np.arange(400) % 4 == 0).astype(int), []
    for seed in range(20):
        splits, trials = split_up(y, estimator, seed)
        guesser = DummyClassifier(strategy=strategy, random_state=seed)
        trains = (each.training_rows(len(y)) for each in splits)
        said = [guesser.fit(r, y[r]).predict(s.test) for r, s in zip(trains, splits, strict=True)]
        losses = Losses.from_predictions(trials, ["lots"], np.concatenate(said)[None])
        found = intervals(losses.of_class(0), Level())
        covered.append(found.low[0] <= true <= found.high[0])
    assert sum(covered) >= 19


@pytest.mark.parametrize("y", [np.arange(200) // 100, np.arange(200) % 2])
@pytest.mark.parametrize("error", [0, 0.1, 0.3, 0.5])
def test_the_order_of_the_rows_does_not_make_a_learner_a_guesser(y, error):
    _, trials = split_up(y, CrossValidation(repeats=5, stratify=True), 0)
    wrong = np.random.default_rng(0).random((50, 200)) < error
    assert not wavering(trials, (y ^ wrong)[:, trials.row]).any()
