"""Warnings for rules that are legal but surely not meant, and the errors that need the analyses."""

from __future__ import annotations

from itertools import islice

from cardsim.analysis import Analysis
from cardsim.language.findings import MOST_OF_A_SEVERITY, Findings
from cardsim.language.tree import Rules
from cardsim.lints import attributes, dealing, flow, keeping, picks, places, secrets, strategies

_SEARCHES = (
    places.never_written,
    places.never_read,
    attributes.unknown_attributes,
    attributes.idle_entries,
    attributes.settled_comparisons,
    dealing.short_decks,
    dealing.unshuffled_decks,
    flow.endless_stages,
    flow.endless_loops,
    flow.lost_turns,
    flow.certain_faults,
    flow.certain_ties,
    flow.odd_tie_breaks,
    secrets.revealing_options,
    keeping.open_secrets,
    picks.drifting_picks,
)
# The standard library speaks of a whole pack, which a game need not have.
_OF_THE_PACK = (attributes.idle_entries, attributes.settled_comparisons)


def find_lints(rules: Rules, analysis: Analysis, findings: Findings) -> None:
    for leak in keeping.kept_secrets(rules, analysis):
        findings.error(leak.node.position, leak.message)
    strategies.check_strategies(rules, findings)
    for search in _SEARCHES:
        for lint in islice(search(rules, analysis), MOST_OF_A_SEVERITY):
            if search in _OF_THE_PACK and rules.bundle.is_by_standard_rule(lint.node.position):
                continue
            (findings.note if lint.is_note else findings.warn)(lint.node.position, lint.message)
