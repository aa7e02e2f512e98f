"""Files as people save them, the limits on loading, and input that is no game at all."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.trees import BASE, DECK, assert_well_typed, changed, errors, game, meaning, value

from cardsim.errors import RulesError
from cardsim.loading import parse_rules, read_rules

quick = settings(max_examples=150, deadline=None, derandomize=True, database=None)
TEXT = changed("Tug", "Tüg — “à deux” …").replace("PILE)) using", "PLIE)) using")
SAVED = {
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "doubled cr": TEXT.replace("\n", "\r\r\n").encode(),
    "line separator": TEXT.replace("\n", "\u2028").encode(),
    "tabs": TEXT.replace(" ", "\t").encode(),
    "no-break spaces": TEXT.replace(" ", "\xa0").encode(),
    "curly": TEXT.replace(" '", " ‘").replace("'", "’").encode(),
    "curly windows": TEXT.replace("'", "’").replace(" ", "\xa0").encode("cp1252"),
    "one windows letter": ";; é ".encode("cp1252") + TEXT.encode("ascii", "ignore"),
    "end of file mark": TEXT.encode() + b"\x1a",
    **{name: TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")},
}


@pytest.mark.parametrize("way", SAVED)
def test_saved_files_mean_the_same(way, tmp_path):
    path = tmp_path / "my gâme.rcy"
    path.write_bytes(SAVED[way])
    rules = read_rules(path)
    assert meaning(rules) == meaning(parse_rules(TEXT))
    assert [warning.position for warning in rules.warnings] == [(22, 22)]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "no rules"),
        (b";; only a comment", "no rules"),
        (b"{\\rtf1 (game", "rich text"),
        (b"PK\x03\x04", "word processor"),
        (bytes(range(256)), "binary"),
        (b" " * 1_000_001, "--limit file_size"),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_files_that_are_no_game(data, words, tmp_path):
    (tmp_path / "odd.rcy").write_bytes(data)
    with pytest.raises(RulesError, match=words):
        read_rules(tmp_path / "odd.rcy")


def nested(depth):
    return game("(inc (game sto X) " + "(+ (random 1) " * depth + "1" + ")" * depth + ")")


DOUBLING = "(declare (A, B) 'L0)" + "".join(f"(declare ('L{n}, 'L{n}) 'L{n + 1})" for n in range(90))
WIDE_DECK = "(create deck (game vloc S) (deck " + "".join(f"(A{n} (X, Y))" for n in range(150)) + "))"
OVER_LIMIT = {
    "nested": (nested(100), "nesting"),
    "never closed": ("(" * 500_000, "nesting"),
    "copies": (game(setup=f"(repeat 2000000000 (repeat 2000000000 {DECK}))"), "cards"),
    "product": (game(setup=WIDE_DECK), "cards"),
    "players": (game(players="65"), "players"),
    "lists": (game(declare=DOUBLING), "file_size"),
    "keys": (game("".join(f"(set (game str A{n}) (game str A{n + 1}))" for n in range(999))), "piles"),
}


@pytest.mark.parametrize("case", OVER_LIMIT)
def test_limits_are_named(case):
    text, limit = OVER_LIMIT[case]
    (error,) = errors(text)
    assert f"--limit {limit}=" in error.message


def test_limits_are_exact_and_adjustable():
    assert len(parse_rules(game(), limits={"cards": 6}).cards) == 6
    assert "more than 5 cards" in errors(game(), limits={"cards": 5})[0].message
    assert "--limit piles" in errors(BASE, limits={"piles": 2})[0].message
    assert parse_rules(game(players="65"), limits={"players": 65}).seats == 65
    assert parse_rules(nested(245), limits={"nesting": 250}).seats == 3


def test_a_literal_of_thousands_of_digits():
    assert "outside the range" in errors(game(f"(inc (game sto X) {'9' * 9000})"))[0].message
    assert value("0" * 9000 + "7").value == 7


def read_or_refuse(text):
    try:
        rules = parse_rules(text)
    except RulesError as error:
        assert any(found.severity == "error" for found in error.diagnostics)
        assert str(error).replace("\n", "").isprintable()
    else:
        assert_well_typed(rules)


RICH = game(
    """(set (game points P) (((RANK : A) 1))) (remember (top (game vloc S)) (top (game mem M)))
    (all (runs all 2 (game vloc S) using (game points P)) 'G
     (repeat all (move (top 'G) (top (game vloc T 1)))))
    (let (indexed game vloc T) 'I (swap (top 'I) (game vloc S)))
    (set ((1 team) str N) (cardatt RANK (0 (game mem M))))
    ((any (range 1 .. 'N) 'K (< 'K (pid (next player))))
     (cycle next (owner (max (union (game mem M)) using 'P))))""",
    declare="(declare 2 'N) (declare (A, B) 'L)",
    setup=f"(create teams (0, 1) (2)) (repeat 'N {DECK})",
)
TOKEN = re.compile(r"[()]|[^\s()]+")
GAMES = [TOKEN.findall(re.sub(";;.*", "", text)) for text in (BASE, RICH)]


def item_at(tokens, start):
    """The end of the word or list that begins at a token."""
    depth = 0
    for end in range(start, len(tokens)):
        depth += (tokens[end] == "(") - (tokens[end] == ")")
        if depth <= 0:
            return end + 1
    return len(tokens)


def mutated(chance):
    tokens = list(chance.choice(GAMES))
    for _ in range(chance.randint(1, 2)):
        donor = chance.choice(GAMES)
        start, source = (
            chance.choice([at for at, token in enumerate(text) if token != ")"][1:])
            for text in (tokens, donor)
        )
        end = chance.choice([start, item_at(tokens, start), item_at(tokens, start)])
        tokens[start:end] = chance.choice([[], *[donor[source : item_at(donor, source)]] * 3])
    return " ".join(tokens)


def test_the_games_to_mutate_are_valid():
    for tokens in GAMES:
        assert_well_typed(parse_rules(" ".join(tokens)))


@quick
@given(st.randoms(use_true_random=True))
def test_a_mutated_game_is_refused_or_well_typed(chance):
    read_or_refuse(mutated(chance))


@quick
@given(st.text() | st.text("()' ;\n,.:-A1gameto").map("(game {})".format) | st.text("() \n"))
def test_any_text_is_answered(text):
    read_or_refuse(text)


@quick
@given(data=st.binary())
def test_any_bytes_are_refused(data, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "bytes.rcy"
    path.write_bytes(data)
    with pytest.raises(RulesError):
        read_rules(path)


@quick
@given(st.lists(st.sampled_from([" ", "\n", "\t", "\xa0", " ;; (é'\r\n"]), min_size=1))
def test_spacing_and_comments_change_nothing(gaps):
    text = "".join(token + gaps[at % len(gaps)] for at, token in enumerate(GAMES[0]))
    assert meaning(parse_rules(text)) == meaning(parse_rules(BASE))


@quick
@given(st.integers(-(2**31) + 1, 2**31 - 1), st.integers(-99, 99).filter(bool))
def test_quotient_and_remainder_agree(a, b):
    quotient, remainder = value(f"(// {a} {b})").value, value(f"(% {a} {b})").value
    assert quotient == int(a / b)
    assert quotient * b + remainder == a
