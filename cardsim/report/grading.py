"""How much a finding should worry a designer, and which findings open a game's page."""

from __future__ import annotations

from collections.abc import Sequence

from cardsim.report.finding import BROKEN, FLAW, GRAVE_FLAW, REMARK, Finding

_FEWEST_LEADING, _MOST_LEADING = 3, 5
_GRADES = {REMARK: "remark", FLAW: "flaw", GRAVE_FLAW: "grave flaw", BROKEN: "broken"}


def graded(grade: int, size: float) -> float:
    """A severity. `size` runs from 0 to 1: that of the effect or, for a remark, how much it tells."""
    return grade + min(max(size, 0), 0.99)


def grade_of(finding: Finding) -> str:
    return _GRADES[min(int(finding.severity), BROKEN)]


def is_flaw(finding: Finding) -> bool:
    return finding.severity >= FLAW


def leading(findings: Sequence[Finding]) -> int:
    """How many of these, which are in order, are shown unfolded: the flaws, made up or cut to fit."""
    return min(max(sum(map(is_flaw, findings)), _FEWEST_LEADING), _MOST_LEADING)
