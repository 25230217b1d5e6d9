"""The order in which a report says things: the conclusion first."""

from bounds.analysis.findings import DatasetFindings, Findings
from bounds.render.document import Block, Heading, Paragraph
from bounds.render.sections import comparisons, estimates, facts, messages, tuning

_BASES = {
    "guaranteed": "a theorem covers this case, if the rows are independent draws from one source",
    "calibrated": "no theorem, but the method held its level in every cell of a simulation study",
    "textbook": "in common use, but not shown to hold its level here",
}


def outline(findings: Findings, all_pairs: bool = False) -> list[Block]:
    """The whole report."""
    blocks = messages.warnings(findings.warnings)
    for found in findings.datasets:
        blocks += [Heading(title(found, findings), 1), *opening(found), *details(found, all_pairs)]
    return blocks + legend(findings)


def title(found: DatasetFindings, findings: Findings) -> str:
    """The data set's name, and its experiment's if there are several."""
    name = found.entry.name
    return name if len(findings.experiments) == 1 else f"{name} ({found.experiment.name})"


def opening(found: DatasetFindings) -> list[Block]:
    """What a hurried reader must see of one data set."""
    return [
        *facts.blocks(found),
        *messages.failures(found.failures),
        *messages.warnings(found.warnings),
    ]


def details(found: DatasetFindings, all_pairs: bool = False) -> list[Block]:
    """The tables behind the opening."""
    return [
        *estimates.blocks(found),
        *comparisons.blocks(found, all_pairs),
        *tuning.blocks(found),
    ]


def legend(findings: Findings) -> list[Block]:
    """What each basis in the report means."""
    used = {
        row.basis
        for each in findings.datasets
        for row in (*each.estimates, *each.bounds, *each.comparisons)
    }
    meanings = [
        Paragraph(f"{basis}: {text}.", "note") for basis, text in _BASES.items() if basis in used
    ]
    return [Heading("Basis"), *meanings] if meanings else []
