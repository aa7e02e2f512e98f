"""Short files give the least to go on."""

import pytest

from cardsim.language.decoding import decode

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
WESTERN = ("José", "Zoë", "Müller", "Søren", "Åsa", "João", "Núñez", "O’Neil", "Þóra", "Weiß", "Niccolò")


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_one_accented_name(encoding):
    for name in WESTERN if encoding == "cp1252" else (*WESTERN, "Łukasz", "Иван", "王伟"):
        for text in f"winner,loser\r\n{name},Bo\r\n", f"winner\tloser\nBo\t{name}", f";; {name}\n(game)":
            assert decode(text.encode(encoding)).text == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_is_at_the_end_of_a_long_file(encoding):
    text = "Ann,Bo\n" * 100_000 + "Ann,José"
    assert decode(text.encode(encoding)).text == text


@pytest.mark.parametrize("data", [b"PK\x03\x04", b"%PDF-1.7", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"])
def test_other_formats_are_not_text(data):
    assert decode(data) is None
