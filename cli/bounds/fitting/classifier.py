"""A classifier: one cell of the config's grid, resolved against one data set."""

from dataclasses import dataclass, field
from typing import Any, Literal

from bounds.families.family import Family, Settings
from bounds.families.preprocessing import Scale
from bounds.fitting.requirement import RateLimits
from bounds.metrics.error import Error
from bounds.metrics.metric import Metric
from bounds.store.records import Reliance

_LIBRARIES = {
    "sklearn",
    "imblearn",
    "xgboost",
    "lightgbm",
    "catboost",
    "numpy",
    "scipy",
    "builtins",
}


@dataclass(frozen=True, eq=False)
class Classifier:
    """One way of fitting. Every estimator, bound and prediction uses the same."""

    name: str
    family: Family[Any]
    settings: Settings
    features: tuple[int, ...] | None = None  # indices into the data set's columns; None is all
    scale: Scale = "standard"
    class_weight: Literal["balanced"] | tuple[float, ...] | None = None  # by class code
    threshold: float | None = None  # positive is predicted where its score reaches this
    candidates: "tuple[Classifier, ...]" = ()  # if any, one of them is chosen and fitted
    choice: dict[str, Any] = field(default_factory=dict)  # of a candidate: what `tune` set
    select: Literal["cv", "bound"] = "cv"
    inner_folds: int = 10
    metric: Metric = field(default_factory=Error)
    requirement: RateLimits | None = None  # its threshold is set by this, in every fit

    @property
    def has_threshold(self) -> bool:
        return self.threshold is not None or self.requirement is not None

    @property
    def fits_within(self) -> bool:
        """Whether each of its fits chooses something by further fits."""
        return bool(self.candidates) or self.requirement is not None

    @property
    def has_own_code(self) -> bool:
        """Whether any of it comes from beyond this package and the usual libraries."""
        return not _LIBRARIES.issuperset(name.partition(".")[0] for name in self.modules)

    @property
    def certified(self) -> bool:
        """Whether it is fitted so that a risk bound holds."""
        return self.family.sets_rows_aside(self.settings)

    @property
    def imports(self) -> set[str]:
        """The modules that fitting it loads, whichever candidate is chosen."""
        return {module for each in self.candidates or [self] for module in each.family.imports}

    @property
    def modules(self) -> set[str]:
        """Those of users and of libraries that it is made of, whichever candidate is chosen."""
        return {m for each in self.candidates or [self] for m in each.family.modules(each.settings)}

    @property
    def relies_on(self) -> dict[Reliance, str]:
        """What any of its fits depends on beside a run's ID, with a parameter that says so."""
        found = [each.family.relies_on(each.settings) for each in self.candidates or [self]]
        return {what: parameter for each in found for what, parameter in each.items()}

    @property
    def swapped(self) -> bool:
        """Whether it must see the first class as the class 1, since that is the positive one."""
        return self.metric.positive == 0 and "positive" in self.relies_on

    @property
    def may_give_scores(self) -> bool:
        """Whether any of its fits can. Asking may import its library."""
        return any(each.family.gives_scores(each.settings) for each in self.candidates or [self])

    def content(self) -> dict[str, Any]:
        """Everything that decides its predictions. A name does not."""
        if self.candidates:
            return {
                "candidates": [(each.choice, each.content()) for each in self.candidates],
                "select": self.select,
                "inner_folds": self.inner_folds,
                "metric": None if self.metric.is_plain else self.metric.stakes,
            }
        sees_positive = self.threshold is not None or self.certified
        required = self.requirement and {"requirement": self.requirement}
        return (required or {}) | {
            "family": self.family.name,
            "settings": self.settings.model_dump(),
            "features": self.features,
            "scale": self.scale,
            "class_weight": self.class_weight,
            "threshold": self.threshold,
            "positive": self.metric.positive if sees_positive else None,
        }
