"""The grammar reads every game, and has the last word on its structure."""

import pytest
from support.trees import BASE, changed, errors, game

from cardsim.language import templates
from cardsim.language import tree as t
from cardsim.language.expansion import shorthand_words
from cardsim.language.syntax import nest, parse, tokenise


@pytest.mark.parametrize(
    ("text", "refused"),
    [
        (game(declare="(turn pass)"), "turn"),
        (game(declare="(declare 1)"), ")\n (setup"),
        (game(setup="(create deck (game vloc S) (deck (RANK (A B))))"), "B)"),
        (game(blocks="(stage player (choice ((turn pass))))"), "choice"),
        (game(blocks="(stage game (end (> 1 0)) (turn pass))"), "game (end"),
        (game("((> 1 0) (turn pass) (turn pass))"), "(turn pass)))"),
        (game("(all player (turn pass))"), "(turn pass)"),
        (game("(shuffle (game vloc))"), "))"),
        (game("(set (game points P) ((RANK : A) 1))"), ": A"),
        (changed("(scoring max", "(scoring most"), "most"),
    ],
)
def test_the_grammar_refuses_a_wrong_structure_and_still_gives_its_lists(text, refused):
    tokens = list(tokenise(text))
    roots, misfit = parse(tokens, shorthand_words())
    line, column = misfit.position[:2]
    assert text.split("\n", line - 1)[-1][column - 1 :].startswith(refused)
    assert [root.head for root in roots] == ["game"]


def test_both_readings_of_a_sound_game_give_the_same_lists():
    tokens = list(tokenise(BASE))
    assert parse(tokens, shorthand_words()) == (nest(tokens), None)


def test_what_only_the_checker_accepts_is_refused(monkeypatch):
    lenient = templates.Template.each_of("(wait ANYTHING)", lambda checker, form, _: t.Pass(form.position))
    monkeypatch.setitem(templates.STATEMENTS, "wait", lenient)
    (error,) = errors(game("(wait (1 : 2))"))
    assert (error.position, error.message) == ((3, 16), "the grammar allows no : here")
