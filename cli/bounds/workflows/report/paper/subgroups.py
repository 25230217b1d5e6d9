"""The selected classifier by subgroup: its methods, its results and its table."""

from collections.abc import Sequence

from bounds.inference.findings.gathered import DatasetFindings
from bounds.inference.findings.performance import ByMetric, in_other_words
from bounds.inference.findings.subgroups import SubgroupGap
from bounds.inference.subgroups import FEWEST
from bounds.metrics.table import METRICS
from bounds.render.document import Block, Paragraph
from bounds.render.wording import capitalised, counted, level, sentences, span
from bounds.stats.basis import is_proof
from bounds.workflows.report.paper import table
from bounds.workflows.report.paper.words import every, gap_in, held_out, title


def methods(found: DatasetFindings, measured: ByMetric) -> str | None:
    if not (gaps := _gaps(found)):
        return None
    grouped = found.facts is not None and found.facts.groups is not None
    text = (
        f"We examined performance by {every(dict.fromkeys(each.column for each in gaps))}, with "
        f"intervals made as above from the {held_out(found)}predictions of each subgroup."
    )
    compared = dict.fromkeys(_word(e.metric, measured) for e in gaps if e.differ is not None)
    if not compared:
        return text
    added = " (with the margins added where a group spans subgroups)" * grouped
    return (
        f"{text} Subgroups were compared in {every(map(title, compared))} by an interval for their "
        f"difference that is recovered from their own (Zou and Donner, 2008){added}, with "
        f"Bonferroni's adjustment for {counted(gaps[0].pairs, 'comparison')}. Those with fewer "
        f"than {FEWEST} {'groups' if grouped else 'observations'}, in all or of a class that the "
        "measure needs, were not compared."
    )


def blocks(found: DatasetFindings, measured: ByMetric) -> list[Block]:
    if not (gaps := _gaps(found)):
        return []
    name, confidence = gaps[0].classifier, level(found.options.confidence)
    own = [each for each in found.subgroups if each.classifier == name]
    valued = {each.metric for each in own if each.value is not None}
    metrics = [m for m in dict.fromkeys(each.metric for each in gaps) if m in valued]
    rows = [each for metric in metrics for each in own if each.metric == metric]
    cells: dict[str, list[str]] = {}
    levels = {}
    for each in rows:
        word = _word(each.metric, measured)
        text = table.cell(in_other_words(each, word)) + "+" * (each.too_small and each.n > 0)
        cells.setdefault(capitalised(title(word)), []).append(text)
        positives = "" if each.positives is None else f"{each.positives:,}/"
        levels[each.column, each.level] = f"{each.column}: {each.level} ({positives}{each.n:,})"
    columns = dict.fromkeys(each.column for each in gaps)
    verdicts = (_verdict([e for e in gaps if e.column == c], measured, confidence) for c in columns)
    said: list[Block] = [Paragraph(" ".join(verdicts))]
    if not rows:
        return said
    small = "+ Too few observations to compare." if any(each.too_small for each in rows) else None
    corner = "Subgroup (n)" if rows[0].positives is None else "Subgroup (positive/n)"
    note = sentences(table.footnotes(rows), small)
    return [
        *said,
        Paragraph(
            f"Performance of {name} by subgroup: estimate ({confidence} confidence interval)."
        ),
        *table.panels(corner, list(levels.values()), cells),
        *([Paragraph(note, "note")] if note else []),
    ]


def _gaps(found: DatasetFindings) -> list[SubgroupGap]:
    name = found.recommendation.classifier or found.recommendation.best
    return [each for each in found.subgroup_gaps if each.classifier == name]


def _word(metric: str, measured: ByMetric) -> str:
    """That of the main table."""
    words = (each for each in measured if METRICS[each].word_for == metric)
    return metric if metric in measured else next(words, metric)


def _verdict(gaps: Sequence[SubgroupGap], measured: ByMetric, confidence: str) -> str:
    column, compared = gaps[0].column, [each for each in gaps if each.differ is not None]
    if not compared:
        return f"The subgroups of {column} were too small to compare."
    apart = [each for each in compared if each.differ]
    found = every(_gap(each, measured, confidence) for each in apart or compared)
    if apart:
        return f"Performance differed by {column}: {found}."
    return f"We found no significant difference by {column}, which does not rule one out: {found}."


def _gap(gap: SubgroupGap, measured: ByMetric, confidence: str) -> str:
    word = _word(gap.metric, measured)
    sign = 1 if METRICS[word].higher_is_better == METRICS[gap.metric].higher_is_better else -1
    first, second = sorted((str(gap.worse), str(gap.better)))  # one order for all metrics
    sign *= 1 if first == gap.worse else -1
    low, high = sorted(sign * (end or 0) for end in (gap.low, gap.high))
    interval = f"{'approximate ' * (not is_proof(gap.basis))}adjusted {confidence} CI"
    return (
        f"the {title(word)} for {first} minus that for {second} was "
        f"{gap_in(sign * (gap.difference or 0), word)} "
        f"({interval} {span(low, high, word, signed=True).replace('%', '')})"
    )
