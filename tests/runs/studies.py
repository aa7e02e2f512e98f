"""A small run of each study that plays in stages or in several parts."""

import json

import pytest
from runs.support import FERRY

from cardsim.cli import main

STUDIES = {
    "handicap": ["handicap", FERRY, "--vary", "rollouts=1..9", "--ratio", "3.5"],
    "tournament": ["tournament", FERRY, "--players", "random,mc,mc:rollouts=2"],
    "sweep": ["sweep", FERRY, "--vary", "LIMIT=4,5"],
    "balance": ["balance", FERRY, "--vary", "LIMIT=4..6", "--target", "fairness=0.9.."],
    "coverage": ["coverage", FERRY, "--watch", 5],
}


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as exit:
        main(list(map(str, arguments)))
    return exit.value.code, *capsys.readouterr()


def results(capsys, *arguments):
    status, output, errors = run(capsys, *arguments, "--json")
    assert status == 0, errors
    return {key: value for key, value in json.loads(output).items() if key != "report"}
