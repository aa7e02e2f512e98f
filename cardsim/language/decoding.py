"""From the bytes that an editor saved to plain text."""

from __future__ import annotations

import codecs
import re
from pathlib import Path

from cardsim.language.errors import Diagnostic, Position, RulesError, Source, UsageError
from cardsim.language.limits import Limits

# UTF-32 comes first, as its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_OTHER_FORMATS = {
    b"{\\rtf": "a rich text (RTF) document",
    b"PK\x03\x04": "a zip archive or a word processor's document",
    b"\xd0\xcf\x11\xe0": "a word processor's document",
    b"%PDF": "a PDF document",
    b"\x1f\x8b": "a gzip archive",
}
_LINE_END = re.compile("\r\r?\n|[\r\x85\u2028\u2029]")
_ESCAPED_BYTES = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}


def read_source(path: Path, limits: Limits) -> Source:
    """Read a file in UTF-8, UTF-16, UTF-32 or Windows-1252."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.file_size + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limits.file_size:
        raise _refusal(str(path), limits.passed("file_size"))
    for signature, description in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise _refusal(str(path), f"this is {description}; save the rules as plain text")
    return _plain_source(decode(data), str(path))


def text_source(text: str, path: str, limits: Limits) -> Source:
    """Take rules that are already text."""
    if len(text) > limits.file_size:
        raise _refusal(path, limits.passed("file_size"))
    return _plain_source(text, path)


def decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    # Rules are mostly ASCII, so in UTF-16 without a mark every second byte is zero.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) / 4 > 10 * min(even, odd):
        return data.decode("utf-16-le" if odd > even else "utf-16-be", "replace")
    # Byte by byte, since a file edited on two machines may mix both encodings.
    return data.decode("utf-8", "surrogateescape").translate(_ESCAPED_BYTES)


def _plain_source(text: str, path: str) -> Source:
    text = text.lstrip("\ufeff").rstrip("\0\x1a")
    source = Source(path, _LINE_END.sub("\n", re.sub("[\ud800-\udfff]", "\ufffd", text)))
    if "\0" in text:
        lines = source.text.partition("\0")[0].split("\n")
        message = "here is a zero byte, so this is a binary or damaged file; save the rules as plain text"
        raise RulesError([Diagnostic("error", source, Position(len(lines), len(lines[-1]) + 1), message)])
    return source


def _refusal(path: str, message: str) -> RulesError:
    return RulesError([Diagnostic("error", Source(path, ""), Position(1, 1), message)])
