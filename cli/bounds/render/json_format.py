"""Findings as one JSON object of flat lists."""

from typing import Any

import msgspec

from bounds.analysis.findings import Findings
from bounds.render.formats import Detail

FORMAT = 1


def report_object(findings: Findings) -> dict[str, Any]:
    head = {"format": FORMAT, "confidence": findings.options.confidence}
    return head | {"complete": findings.complete} | findings.lists()


def as_json(value: object) -> str:
    """Strict JSON, indented: a number that is none is null."""
    return msgspec.json.format(msgspec.json.encode(value), indent=2).decode() + "\n"


def render(findings: Findings, detail: Detail) -> str:
    return as_json(report_object(findings))
