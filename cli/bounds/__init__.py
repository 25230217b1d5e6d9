"""Pick a classifier from little data, with a 95% that is really 95%.

The names in `__all__` and the classifiers of `bounds.families.certified` are the whole public
interface. Everything else may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bounds.errors import BoundsError

if TYPE_CHECKING:
    from bounds.workflows.report import Report, report
    from bounds.workflows.run import RunSummary, run

__all__ = ["BoundsError", "Report", "RunSummary", "report", "run"]
__version__ = "0.1.0"

# Loaded on first use, so that `bounds --help` does not wait for numpy.
_WORKFLOWS = {"Report": "report", "report": "report", "RunSummary": "run", "run": "run"}


def __getattr__(name: str) -> Any:
    if name not in _WORKFLOWS:
        raise AttributeError(f"module 'bounds' has no attribute '{name}'")
    return getattr(import_module(f"bounds.workflows.{_WORKFLOWS[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
