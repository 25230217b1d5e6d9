"""Each classifier's error and interval, a table for each estimator."""

from collections.abc import Sequence

from bounds.analysis.estimates import Estimate
from bounds.analysis.findings import DatasetFindings
from bounds.render.document import Axis, Bar, Block, Column, Heading, Paragraph, Table
from bounds.render.sections.parts import by_estimator, notes, rate_axis
from bounds.render.wording import counted, level, percent, span


def blocks(found: DatasetFindings) -> list[Block]:
    axis = rate_axis([each.high or each.error for each in found.estimates])
    return [
        block
        for estimator, rows in by_estimator(found.estimates).items()
        for block in _of_estimator(estimator, sorted(rows, key=lambda e: e.error), found, axis)
    ]


def _of_estimator(
    estimator: str, rows: Sequence[Estimate], found: DatasetFindings, axis: Axis
) -> list[Block]:
    first, confidence = rows[0], level(found.options.confidence)
    cells: dict[Column, list[str | Bar]] = {
        Column("classifier"): [each.classifier for each in rows],
        Column("error", numeric=True): [percent(each.error) for each in rows],
    }
    if first.error_632 is not None:
        cells[Column(".632", numeric=True)] = [percent(each.error_632) for each in rows]
    if first.method is not None:
        cells[Column(f"{confidence} interval", numeric=True)] = [span(e.low, e.high) for e in rows]
    if len({each.basis for each in rows}) > 1:
        cells[Column("basis")] = [each.basis or "" for each in rows]
    cells[Column("", axis=axis)] = [Bar(each.error, each.low, each.high) for each in rows]
    blocks: list[Block] = [Heading(f"Error by {estimator} ({_extent(first)})")]
    if first.method is not None:
        bases = " or ".join(dict.fromkeys(str(each.basis) for each in rows))
        blocks.append(Paragraph(f"About {first.about}. Method: {first.method} ({bases}).", "note"))
    blocks.append(Table(list(cells), list(zip(*cells.values(), strict=True))))
    blocks += [
        Paragraph(
            f"Allowing for its being picked as the best, {each.classifier} errs on "
            f"{span(each.selected_low, each.selected_high)} ({each.selected_basis}).",
            "note",
        )
        for each in rows
        if each.selected_low is not None
    ]
    return blocks + notes([(each.classifier, each.note) for each in rows])


def _extent(estimate: Estimate) -> str:
    tested = counted(estimate.n, "row")
    if estimate.groups is not None:
        tested += f" in {counted(estimate.groups, 'group')}"
    if estimate.error_632 is not None:
        return f".632+, {counted(estimate.splits, 'sample')}, {tested}"
    if estimate.folds is None:
        return tested if estimate.splits == 1 else f"{counted(estimate.splits, 'split')}, {tested}"
    repeats = estimate.splits // estimate.folds
    return f"{f'{repeats} x ' if repeats > 1 else ''}{counted(estimate.folds, 'fold')}, {tested}"
