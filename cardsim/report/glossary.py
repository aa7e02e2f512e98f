"""Definitions that open at a tap. They are the browser's own popovers, so they need no script."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from markupsafe import Markup, escape

from cardsim.measures.measure import Measure

_BUTTON = Markup('<button class="term" popovertarget="{}">{}</button>')
_UNBROKEN = Markup('<span class="unbroken">{}{}</span>')  # a line could begin with the stop after a button

# The words that sentences use: a title, a pattern, and a definition.
_WORDS = (
    (
        "95% interval",
        r"95% intervals?",
        "The range in which the true value very probably lies. More games make it narrower.",
    ),
    ("Random player", r"random play(?:ers?)?", "It picks any legal option, each as often as the others."),
    (
        "Thinking player",
        r"thinking (?:play(?:ers?)?|one)|mc",
        "A computer player that looks ahead but was not trained for the game. The usual one, mc, plays each "
        "option out at random a few times, and takes the one that ended best.",
    ),
    (
        "Trained networks",
        r"trained networks",
        "Small neural networks that learned this game by playing it against themselves. They are the "
        "experts, less their slow search.",
    ),
    (
        "Expert",
        r"(?:searching )?experts?",
        "The strongest player. It plays a small game's solution, and otherwise searches with the help of a "
        "network that was trained for the game.",
    ),
    ("ismcts", r"ismcts", "A slow tree search over guesses at the hidden cards. It needs no training."),
    (
        "Solution",
        r"(?<=the )solution",
        "A way to play that was worked out from every position of the game, and that no player can better.",
    ),
    (
        "Bundled games",
        r"bundled games?",
        "The games that come with cardsim. They were measured in advance, to give a sense of scale.",
    ),
)
_ANY_WORD = re.compile("|".join(rf"\b({pattern})\b" for _, pattern, _ in _WORDS), re.IGNORECASE)


class Entry(NamedTuple):
    anchor: str
    title: str
    meaning: str


class Glossary:
    """It gathers the terms that a page uses. `glossary.html` then writes them out, after the last use."""

    def __init__(self) -> None:
        self._entries: dict[tuple[str, str], Entry] = {}

    def __iter__(self) -> Iterator[Entry]:
        return iter(sorted(self._entries.values(), key=lambda entry: entry.title.casefold()))

    def term(self, title: str, meaning: str, shown: str = "") -> Markup:
        """A button that opens the definition. It shows the title, unless other words are given."""
        entry = Entry(f"term-{len(self._entries) + 1}", title, meaning)
        return _BUTTON.format(self._entries.setdefault((title, meaning), entry).anchor, shown or title)

    def measure(self, measure: Measure, shown: str = "") -> Markup:
        return self.term(measure.title, f"{measure.meaning} {measure.guide}".strip(), shown)

    def within(self, text: str) -> Markup:
        """The text, with the first use of each known word as a term."""
        parts, done, seen = [], 0, set()
        for found in _ANY_WORD.finditer(text):
            if found.lastindex and found.lastindex not in seen:
                title, _, meaning = _WORDS[found.lastindex - 1]
                stop = "".join(takewhile(lambda letter: letter in ".,;:)", text[found.end() :]))
                term = self.term(title, meaning, found[0])
                parts += [escape(text[done : found.start()]), _UNBROKEN.format(term, stop) if stop else term]
                done = found.end() + len(stop)
                seen.add(found.lastindex)
        return Markup().join([*parts, escape(text[done:])])
