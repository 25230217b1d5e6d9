"""Linear discriminant analysis over all splits at once, so that its cells get 1,000 samples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bounds.estimators.split import Split
from bounds.families.family import Family, Scale, Settings, Training
from bounds.stats.arrays import Floats, Ints


class DiscriminantSettings(Settings):
    blind: bool = False  # it sees no feature, and so is the majority baseline


@dataclass(frozen=True, eq=False)
class Linear:
    """One linear rule for each of several training sets."""

    weights: Floats  # sets by features by classes
    offsets: Floats  # sets by classes

    def predict(self, X: Floats) -> Ints:
        return (X @ self.weights[0] + self.offsets[0]).argmax(axis=1)


def _fit(settings: DiscriminantSettings, training: Training, copies: Floats) -> Linear:
    x = training.x * (not settings.blind)
    rows, features = x.shape
    member = training.y[:, None] == np.arange(training.classes)
    counts = copies @ member
    sums = copies @ (x[:, :, None] * member[:, None, :]).reshape(rows, -1)
    sums = sums.reshape(len(copies), features, -1)
    means = sums / np.maximum(counts, 1)[:, None, :]
    squares = copies @ (x[:, :, None] * x[:, None, :]).reshape(rows, -1)
    scatter = squares.reshape(-1, features, features) - sums @ means.transpose(0, 2, 1)
    covariance = scatter / counts.sum(axis=1)[:, None, None]
    ridge = np.diag(1e-9 * x.var(axis=0) + 1e-12)
    weights = np.linalg.solve(covariance + ridge, means)
    priors = np.where(counts > 0, np.log(np.maximum(counts, 1)), -np.inf)
    return Linear(weights, priors - (weights * means).sum(axis=1) / 2)


class Discriminant(Family[DiscriminantSettings]):
    name = "lda"
    summary = "Linear discriminant analysis."
    settings = DiscriminantSettings

    def fit(self, settings: DiscriminantSettings, training: Training) -> Linear:
        return _fit(settings, training, np.ones((1, len(training.y))))

    def size(self, model: Linear) -> int:
        return model.weights.size + model.offsets.size

    def predict_splits(
        self,
        grid: Sequence[DiscriminantSettings],
        unscaled: Training,
        scale: Scale,
        splits: Sequence[Split],
    ) -> list[list[Ints | None]]:
        copies = np.ones((len(splits), len(unscaled.y)))
        for row, split in zip(copies, splits, strict=True):
            if split.train is None:
                row[split.test] = 0
            else:
                row[:] = np.bincount(split.train, minlength=len(row))
        sizes = [len(split.test) for split in splits]
        owner, ends = np.repeat(np.arange(len(splits)), sizes), np.cumsum(sizes).tolist()
        queries = unscaled.x[np.concatenate([split.test for split in splits])]
        found = []
        for settings in grid:
            model = _fit(settings, unscaled, copies)
            scores = np.einsum("qf,qfc->qc", queries, model.weights[owner]) + model.offsets[owner]
            labels = scores.argmax(axis=1)
            found.append([labels[end - size : end] for end, size in zip(ends, sizes, strict=True)])
        return found
