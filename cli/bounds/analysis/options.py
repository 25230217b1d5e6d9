"""How stored runs are to be judged."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    """The choices that cost nothing to change, because they need no new fit."""

    confidence: float = 0.95
    method: str | None = None  # of intervals; None is the strongest valid for each estimator
    test: str | None = None  # likewise
    margin: float | None = None  # a difference shown to lie inside it is `equivalent`

    @property
    def delta(self) -> float:
        """The probability with which a statement may fail."""
        return 1 - self.confidence
