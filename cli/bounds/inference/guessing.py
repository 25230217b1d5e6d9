"""Classifiers that only guess, and perhaps not always the same class.

The majority baseline does so on even classes. Fitted on all rows it will be one of its guesses,
not their average, so its error on a class is 0 or 1 whatever the splits say.
"""

import numpy as np
from numpy.typing import NDArray

from bounds.inference.trials import Trials
from bounds.stats.arrays import Floats, Ints, Mask

_NEARLY_ALL = 0.8
_SELDOM, _FEWEST_CHANGES = 0.25, 12


def wavering(trials: Trials, predicted: NDArray[np.integer]) -> Mask:
    """Classifiers by classes: the guesses of those that give one class per fit, or draw lots."""
    design, classes = trials.design, len(trials.outline.classes)
    given = predicted[:, trials.main]
    truth, split = trials.truth[trials.main], trials.split[trials.main]
    changes = (given[:, 1:] != given[:, :-1]) & (split[1:] == split[:-1])
    found = np.zeros((len(given), classes), dtype=bool)
    for place in np.flatnonzero(~changes.any(axis=1) | _draw_the_same_lots(given, split, changes)):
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


def _draw_the_same_lots(given: NDArray[np.integer], split: Ints, changes: Mask) -> Mask:
    """Whose answers change from row to row, yet come in nearly one order in split after split.

    Random guesses from one seed do. Their rates rest on the draws of one split, not of all.
    """
    _, number, sizes = np.unique(split, return_inverse=True, return_counts=True)
    ahead = np.arange(len(split)) + sizes[number]  # the same place in the next split
    earlier = np.flatnonzero(np.append(number, -1)[ahead.clip(max=len(split))] == number + 1)
    later = ahead[earlier]
    changed = np.array([np.count_nonzero(each[later - 1]) for each in changes])
    differ = np.array([np.count_nonzero(each[later] != each[earlier]) for each in given])
    return np.asarray((changed >= _FEWEST_CHANGES) & (differ <= _SELDOM * changed))


def choices(trials: Trials, predicted_shares: Floats, wavers: Mask, constant: Mask) -> Floats:
    """By classifier: if it only guesses, the classes that luck could have made the commonest.

    Splits of one row cannot show that it does; a shipped fit that is `constant` on the probes can.
    """
    units = trials.class_units
    near = np.count_nonzero(units.max() - units <= 4 * np.sqrt(units.max() + units))
    wavering = wavers.any(axis=1) & (constant | (not trials.design.one_unit_a_split))
    return np.where((predicted_shares.max(axis=1) == 1) | wavering, float(near), 1.0)


def refuses_the_new(trials: Trials, labels: Ints) -> bool:
    """Whether fits on wide data give nearly every row a class that is not the commonest.

    A novelty detector does, until the rows of the usual class span their columns. That may take
    just the rows that were held out, and mixed probes lie off the span.
    """
    counts, design, outline = trials.class_counts, trials.design, trials.outline
    if counts.max() * design.training_share > outline.columns + len(counts):
        return False
    given = np.bincount(labels, minlength=len(counts))[: len(counts)] / len(labels)
    return bool(given.max() >= _NEARLY_ALL and counts[given.argmax()] < counts.max())
