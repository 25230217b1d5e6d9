"""The verdicts on the config's checks, which come before all else."""

from collections.abc import Mapping

from bounds.inference.findings.checks.judgement import Gate
from bounds.inference.findings.gathered import DatasetFindings
from bounds.render import verdicts
from bounds.render.document import Block, Heading, Paragraph, TextColumn, TextTable
from bounds.render.wording import counted, level, sentences

_MOST_LINES = 8
_BASELINES = "Only `bounds check` judges those against a baseline."


def overview(by_title: Mapping[str, DatasetFindings], confidence: float) -> list[Block]:
    """With several data sets, the counts of each."""
    rows = [
        [title, verdicts.counts(found.checks)] for title, found in by_title.items() if found.checks
    ]
    if not rows:
        return []
    baselines = any(each.checked.has_baseline for each in by_title.values())
    note = sentences(f"One-sided at {level(confidence)}.", _BASELINES * baselines)
    table = TextTable([TextColumn("data set"), TextColumn("verdicts")], rows)
    return [Heading("Checks", 1), table, Paragraph(note, "note")]


def blocks(found: DatasetFindings) -> list[Block]:
    elsewhere = _BASELINES * found.checked.has_baseline
    if not found.checks:
        return [Paragraph(f"Checks: {elsewhere}", "note")] * bool(elsewhere)
    counts = verdicts.summary(Gate(found.options.confidence, found.checks))
    shown, advice = found.checks, found.recommendation
    if len(shown) > _MOST_LINES:
        name = advice.classifier or advice.best or shown[0].classifier
        own = [each for each in shown if each.classifier == name] or shown
        shown = sorted(own, key=lambda each: each.verdict == "proven")[:_MOST_LINES]
    blocks: list[Block] = [
        Paragraph(sentences(f"Checks: {counts}", elsewhere), "lead"),
        *(Paragraph(verdicts.sentence(each)) for each in shown),
    ]
    if more := len(found.checks) - len(shown):
        blocks.append(Paragraph(f"`bounds check` lists {counted(more, 'more verdict')}.", "note"))
    return blocks
