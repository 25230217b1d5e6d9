"""The intervals and tests by name, and which of them a statement uses."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, TypeVar

from bounds.errors import BoundsError, suggest
from bounds.inference.losses import Losses
from bounds.inference.methods.method import DifferenceMethod, IntervalMethod, Method, TestMethod
from bounds.inference.reasons import IgnoresGroups, Notes, Substituted

M = TypeVar("M", bound=Method[Any])

# Each is a module of this package that defines `METHODS`. Of two defaults, the first holds.
_TABLE = (
    "between_groups",
    "binomial",
    "mcnemar",
    "unpaired",
    "measured",
    "guarded",
    "deflated",
    "halving",
    "nested",
    "fold_t",
    "conservative_z",
    "five_by_two",
    "theorems",
    "influence",
    "delong",
)


def _by_name(kind: type[M]) -> dict[str, M]:
    files = (import_module(f"bounds.inference.methods.{name}") for name in _TABLE)
    return {each.name: each for file in files for each in file.METHODS if isinstance(each, kind)}


INTERVALS = _by_name(IntervalMethod)
DIFFERENCES = _by_name(DifferenceMethod)
TESTS = _by_name(TestMethod)
TESTS_OF_THE_MEAN = {name: each for name, each in TESTS.items() if not each.of_typical_group}


def check_names(method: str | None, test: str | None) -> None:
    """Refuse a method or test that does not exist."""
    for flag, name, names in (
        ("method", method, [*INTERVALS, *DIFFERENCES]),
        ("test", test, list(TESTS)),
    ):
        if name is not None and name not in names:
            is_test = flag == "method" and name in TESTS
            fix = f"It is a test: use --test {name}." if is_test else suggest(name, names)
            raise BoundsError(f"There is no {flag} '{name}'. {fix}")


def choose(table: Mapping[str, M], losses: Losses, name: str | None = None) -> tuple[M, Notes]:
    """The named method if it applies to these losses; else their default, and why."""
    asked = table.get(name or "")
    if asked is not None and asked.applies(losses):
        return asked, ()
    design = losses.trials.design
    used = next(m for m in table.values() if m.default_for(design.traits) and m.applies(losses))
    if asked is None:
        return used, ()
    if asked.ignores_groups and design.grouped:
        return used, (IgnoresGroups(asked.name, used.name),)
    needs = () if asked.suits(design) else asked.estimators
    return used, (
        Substituted(asked.name, used.name, needs, asked.needs_halves, asked.needs_groups),
    )
