"""Wording shared by the messages: "did you mean", and lists."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice, zip_longest

_LONGEST_WORD = 40
_MOST_CANDIDATES = 500


def closest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that a word most likely misspells, whatever the case of its letters."""
    known = {other.lower(): other for other in islice(candidates, _MOST_CANDIDATES) if other != word}
    word = word.lower()
    if len(word) > _LONGEST_WORD:
        return None
    if word in known:
        return known[word]
    # Swapped letters are the commonest slip, and in a short word difflib hardly sees the likeness.
    swapped = [other for other in known if len(other) == len(word) and sorted(other) == sorted(word)]
    matches = get_close_matches(word, swapped, n=1, cutoff=0.5) or get_close_matches(word, known, 1, 0.65)
    return known[matches[0]] if matches else None


def did_you_mean(word: str, candidates: Iterable[str]) -> str:
    """A clause to end a message with, or nothing if no candidate is close."""
    match = closest(word, candidates)
    return f"; did you mean {match}?" if match else ""


def listed(words: Iterable[object], conjunction: str = "and", most: int = 16) -> str:
    """Words as in a sentence: "A, B and C"."""
    texts = [str(word) for word in words]
    if len(texts) > most:
        texts[most - 1 :] = [f"{len(texts) - most + 1} more"]
    return f"{', '.join(texts[:-1])} {conjunction} {texts[-1]}" if len(texts) > 1 else "".join(texts)


def is_typo_of(word: str, other: str) -> bool:
    """Whether one slip of the fingers separates two words. Short and numbered words differ on purpose."""
    if min(len(word), len(other)) < 4 or word == other or not (word + other).replace("_", "").isalpha():
        return False
    start = next(at for at, (a, b) in enumerate(zip_longest(word, other)) if a != b)
    a, b = word[start:], other[start:]
    return a[1:] == b or a == b[1:] or a[1:] == b[1:] != "" or (a[:2] == b[1::-1] and a[2:] == b[2:])
