"""Findings as plain text of 80 columns."""

from bounds.analysis.findings import Findings
from bounds.render import terminal
from bounds.render.formats import Detail
from bounds.render.outline import outline


def render(findings: Findings, detail: Detail) -> str:
    return terminal.render(outline(findings, detail))
