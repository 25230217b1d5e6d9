"""The families that a config can name."""

from importlib import import_module
from typing import Any

from bounds.errors import ConfigError, suggest
from bounds.families.family import Family
from bounds.families.imported import Imported

# Each is a module of this package that defines `FAMILY`.
FAMILIES = (
    "knn",
    "mlp",
    "svm",
    "majority",
    "condensed_nn",
    "edited_nn",
    "scm",
    "margin_scm",
    "tree",
    "pick_to_learn",
)


def find_family(name: str) -> Family[Any]:
    """A built-in family, or the one that an import path names."""
    if name in FAMILIES:
        family: Family[Any] = import_module(f"bounds.families.{name}").FAMILY
        return family
    if "." in name.strip("."):
        return Imported(name)
    raise ConfigError(
        f"There is no family '{name}'. {suggest(name, FAMILIES)} "
        "An import path works too, such as sklearn.linear_model.LogisticRegression.",
        key="family",
    )
