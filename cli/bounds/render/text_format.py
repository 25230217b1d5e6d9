"""Findings as plain text of 80 columns."""

from bounds.analysis.findings import Findings
from bounds.render import terminal
from bounds.render.outline import outline


def render(findings: Findings, all_pairs: bool = False) -> str:
    return terminal.render(outline(findings, all_pairs))
