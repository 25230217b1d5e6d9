"""Classifiers that only guess, and perhaps not always the same class.

The majority baseline does so on even classes. Fitted on all rows it will be one of its guesses,
not their average, so its error on a class is 0 or 1 whatever the splits say.
"""

import numpy as np
from numpy.typing import NDArray

from bounds.inference.trials import Trials
from bounds.stats.arrays import Floats, Mask


def wavering(trials: Trials, predicted: NDArray[np.integer]) -> Mask:
    """Classifiers by classes: the guesses of those that give one class per fit."""
    design, classes = trials.design, len(trials.outline.classes)
    given = predicted[:, trials.main]
    truth, split = trials.truth[trials.main], trials.split[trials.main]
    changes = given[:, 1:] != given[:, :-1]
    found = np.zeros((len(given), classes), dtype=bool)
    for place in np.flatnonzero(~(changes & (split[1:] == split[:-1])).any(axis=1)):
        if given[place].max() >= classes:  # to refer a row is no guess
            continue
        shares = np.bincount(given[place], minlength=classes) / len(truth)
        guessed = shares > 0
        if design.traits.ordered:  # the last period, which no split fits on, may tip the guess
            counts = np.bincount(trials.outline.y, minlength=classes)
            guessed |= counts == counts.max()
        error, chance = np.mean(given[place] != truth), 1 - shares[truth].mean()
        # A split of one row or group looks constant anyhow; only error beyond chance tells then.
        one_each = design.one_unit_a_split
        if guessed.sum() > 1 and error > (chance + design.units**-0.5 if one_each else chance / 2):
            found[place] = guessed
    return found


def choices(trials: Trials, predicted_shares: Floats, wavers: Mask, constant: Mask) -> Floats:
    """By classifier: if it only guesses, the classes that luck could have made the commonest.

    Splits of one row cannot show that it does; a shipped fit that is `constant` on the probes can.
    """
    units = trials.class_units
    near = np.count_nonzero(units.max() - units <= 4 * np.sqrt(units.max() + units))
    wavering = wavers.any(axis=1) & (constant | (not trials.design.one_unit_a_split))
    return np.where((predicted_shares.max(axis=1) == 1) | wavering, float(near), 1.0)
