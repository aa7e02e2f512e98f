"""The errors and warnings of the open files, and of the files that they draw on."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from cardsim.editor.project import Project, is_table
from cardsim.editor.soundness import refuse_unsound
from cardsim.errors import Diagnostic, RulesError
from cardsim.language.bundle import SourceBundle
from cardsim.language.limits import Limits
from cardsim.loading import check_bundle


@dataclass
class Survey:
    diagnostics: list[Diagnostic] = field(default_factory=list)
    files: set[str] = field(default_factory=set)  # the files and folders on which they depend
    card_names: dict[str, frozenset[str]] = field(default_factory=dict)  # for each open file of a sound game


class _Verdict(NamedTuple):
    diagnostics: Sequence[Diagnostic]
    card_names: frozenset[str] = frozenset()


def survey(project: Project) -> Survey:
    """An included file or a table is checked as part of its game, whether or not that is open."""
    result = Survey()
    for path in project.unsaved:
        game = project.game_of(path)
        found: Sequence[Diagnostic] = ()
        try:
            if game:
                findings = project.gathered(game)
                files = [game, *(findings.bundle.openable(source.path) for source in findings.bundle.further)]
                result.files |= {*files, *map(os.path.dirname, files)}
                found, names = _Verdict(findings.errors) if findings.errors else _checked(findings.bundle)
                if names:
                    result.card_names[path] = names
            elif not is_table(path):
                refuse_unsound(project.unsaved[path], path)
        except RulesError as error:
            found = error.diagnostics
        result.diagnostics += [shown for one in found for shown in _wherever_it_matters(one, game or path)]
    result.diagnostics = list(dict.fromkeys(result.diagnostics))
    return result


@lru_cache(maxsize=32)
def _checked(bundle: SourceBundle) -> _Verdict:
    try:
        rules = check_bundle(bundle, None, None, Limits())
    except RulesError as error:
        return _Verdict(error.diagnostics)
    names = frozenset(name for card in rules.cards for pair in card.attributes.items() for name in pair)
    return _Verdict(rules.warnings, names)


def _wherever_it_matters(diagnostic: Diagnostic, game: str) -> Iterator[Diagnostic]:
    """A mistake in a further file, which may not be open, is also marked where the game reaches it."""
    yield diagnostic
    uses = [note for note in diagnostic.notes if note.source.path == game]
    if uses and diagnostic.source.path != game:
        message = f"in {os.path.basename(diagnostic.source.path)}: {diagnostic.message}"
        origin = replace(diagnostic, message="this is the place", notes=())
        yield Diagnostic(diagnostic.severity, uses[-1].source, uses[-1].at, message, (origin,))
