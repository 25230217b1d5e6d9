"""The soft-margin support vector machine."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from bounds.estimators.split import Split
from bounds.families import svm_fast
from bounds.families.family import Family, Model, Scale, Settings, Training
from bounds.stats.arrays import Floats, Ints

# The solver can run for hours on unscaled data; past this many steps it stops and warns.
MOST_STEPS = 10_000_000


class SvmSettings(Settings):
    kernel: Literal["rbf", "linear", "poly", "polynomial"] = Field(
        "rbf", description="The kernel; poly and polynomial are the same."
    )
    C: PositiveFloat = Field(1.0, description="The price of a row inside the margin.")
    gamma: PositiveFloat | Literal["auto", "scale"] = Field(
        "auto", description="auto is 1 / features; scale also divides by the cells' variance."
    )
    degree: PositiveInt = Field(3, description="Of the polynomial kernel.")
    coef0: float = Field(0.0, description="The constant term of the polynomial kernel.")
    certify: bool = Field(False, description="Fit so that its risk bounds are guaranteed.")

    def parameters(self, training: Training) -> dict[str, Any]:
        """The arguments of scikit-learn's SVC, with gamma as a number."""
        gamma = self.gamma
        if isinstance(gamma, str):
            variance = float(training.x.var()) if gamma == "scale" else 1.0
            gamma = 1 / (training.x.shape[1] * variance) if variance else 1.0
        return {
            "kernel": "poly" if self.kernel == "polynomial" else self.kernel,
            "C": self.C,
            "gamma": gamma,
            "degree": self.degree,
            "coef0": self.coef0,
            "class_weight": training.weights_by_label(),
            "max_iter": MOST_STEPS,
            "random_state": training.seed,
        }


class Svm(Family[SvmSettings]):
    name = "svm"
    summary = "A support vector machine with a linear, polynomial or RBF kernel."
    settings = SvmSettings
    complexity = "C"

    def fit(self, settings: SvmSettings, training: Training) -> Model:
        from sklearn.svm import SVC

        model: Model = SVC(**settings.parameters(training)).fit(training.x, training.y)
        return model

    def size(self, model: Any) -> int:
        if model.kernel == "linear":
            return int(model.coef_.size + model.intercept_.size)
        return int(model.support_vectors_.size + model.dual_coef_.size + model.intercept_.size)

    def weighs_classes(self, settings: SvmSettings) -> bool:
        return True

    def gives_scores(self, settings: SvmSettings) -> bool:
        return True

    def predict_grid(
        self, grid: Sequence[SvmSettings], training: Training, queries: Floats
    ) -> list[Ints | None]:
        plain = [None if each.certify else each.parameters(training) for each in grid]
        return svm_fast.share_kernels(plain, training, queries)

    def predict_splits(
        self, grid: Sequence[SvmSettings], unscaled: Training, scale: Scale, splits: Sequence[Split]
    ) -> list[list[Ints | None]] | None:
        if scale != "none" or any(each.certify or each.gamma == "scale" for each in grid):
            return None
        return svm_fast.skip_idle_rows(
            [each.parameters(unscaled) for each in grid], unscaled, splits
        )


FAMILY = Svm()
