"""What several sections of a report have in common."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from bounds.render.document import Axis, Block, Paragraph
from bounds.render.wording import listed

_AXIS_ENDS = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0)


class _OfEstimator(Protocol):
    @property
    def estimator(self) -> str: ...


Row = TypeVar("Row", bound=_OfEstimator)


def by_estimator(rows: Iterable[Row]) -> dict[str, list[Row]]:
    grouped: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        grouped[row.estimator].append(row)
    return grouped


def rate_axis(rates: Iterable[float]) -> Axis:
    """From 0 to the first round rate that is above all of these."""
    highest = max(rates, default=1.0)
    end = next((end for end in _AXIS_ENDS if end >= highest), 1.0)
    return Axis(0, end, ("0%", f"{end:.0%}"))


def notes(by_row: Sequence[tuple[str, str | None]]) -> list[Block]:
    """Each distinct note once, headed by the rows that it is about unless it is about all."""
    about: dict[str, list[str]] = defaultdict(list)
    for name, note in by_row:
        if note:
            about[note].append(name)
    return [
        Paragraph(note if len(names) == len(by_row) else f"{listed(names, 4)}: {note}", "note")
        for note, names in about.items()
    ]
