"""What several sections of a report have in common."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Protocol, TypeVar

from bounds.estimators.traits import About
from bounds.inference import reasons
from bounds.inference.findings.gathered import DatasetFindings
from bounds.metrics.table import METRICS
from bounds.render.document import Axis, Block, Paragraph
from bounds.render.reasons import ABOUT, worded
from bounds.render.wording import listed

_AXIS_ENDS = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0)
# These are about a method, and the same under every table that has it.
_OF_A_METHOD = (reasons.Substituted, reasons.IgnoresGroups, reasons.MissedLevel)


class _OfEstimator(Protocol):
    @property
    def estimator(self) -> str: ...


R = TypeVar("R", bound=_OfEstimator)


def by_estimator(rows: Iterable[R]) -> dict[str, list[R]]:
    grouped: dict[str, list[R]] = defaultdict(list)
    for row in rows:
        grouped[row.estimator].append(row)
    return grouped


def in_reading_order(rows: Iterable[R], found: DatasetFindings) -> dict[str, list[R]]:
    """By estimator: first the one that decides, and last the apparent error."""
    apparent = {each.name for each in found.entry.estimators if not each.traits.held_out}
    first, grouped = found.recommendation.estimator, by_estimator(rows)
    order = sorted(grouped, key=lambda name: (name != first, name in apparent))
    return {name: grouped[name] for name in order}


def fit_in_words(about: About, found: DatasetFindings) -> str:
    """Nothing is known of how a classifier from elsewhere was fitted."""
    elsewhere = found.imported and about == "all_rows"
    return "the classifier that made these predictions" if elsewhere else ABOUT[about]


def rate_axis(rates: Iterable[float]) -> Axis:
    """From 0 to the first round rate that is above all of these."""
    highest = max(rates, default=1.0)
    end = next((end for end in _AXIS_ENDS if end >= highest), 1.0)
    return Axis(0, end, ("0%", f"{end:.0%}"))


def metric_axis(metric: str, values: Sequence[float]) -> Axis:
    """From the metric's best value to beyond the worst of these."""
    kind = METRICS[metric]
    worst = max((kind.from_loss_gap(each - kind.best) for each in values), default=1.0)
    if kind.is_rate or (kind.decimals and worst <= 1):
        worst = rate_axis([worst]).high
    low, high = sorted((kind.best, kind.from_loss(worst or 1.0)))
    ends = [
        f"{end:.0%}" if kind.is_rate else f"{end:,.{max(3, len(str(int(end))))}g}"
        for end in (low, high)
    ]
    return Axis(low, high, (ends[0], ends[1]))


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


def shared_notes(by_estimator: Mapping[str, str | None]) -> dict[str, Block]:
    """The notes that several estimators have, each as one paragraph that names them."""
    about: dict[str, list[str]] = defaultdict(list)
    for estimator, note in by_estimator.items():
        if note:
            about[note].append(estimator)
    return {
        note: Paragraph(f"Under {listed(names, most=9)}: {note}", "note")
        for note, names in about.items()
        if len(names) > 1
    }


def said_once(blocks: Iterable[Block], found: DatasetFindings) -> list[Block]:
    """Without the notes on a method that an earlier note has given."""
    lists = (found.estimates, found.metrics, found.classes, found.subgroups)
    notes = {each.note for rows in (*lists, found.comparisons.samples()) for each in rows}
    texts = {worded(why) for note in notes for why in note if isinstance(why, _OF_A_METHOD)}
    said: set[str] = set()
    kept: list[Block] = []
    for block in blocks:
        if isinstance(block, Paragraph) and block.tone == "note":
            text = block.text
            for each in (each for each in texts if each in text):
                before, first, after = text.partition(each)
                text = before + first * (each not in said) + after.replace(each, "")
                said.add(each)
            if text != block.text:
                text = " ".join(text.split())
                # What is left may be only the names that headed the note.
                kept += [replace(block, text=text)] * (text[-1:] not in ("", ":"))
                continue
        kept.append(block)
    return kept
