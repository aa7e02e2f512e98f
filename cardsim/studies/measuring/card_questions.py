"""Which cards a sweep or a search measures one by one: those that it varies, and those that it aims at."""

from __future__ import annotations

import re
from collections.abc import Iterable

from cardsim.errors import UsageError
from cardsim.language.table_names import name_of
from cardsim.studies.card_worth.kinds import kinds_of
from cardsim.studies.card_worth.measures import BALANCE, CARD_BALANCE, WORTH
from cardsim.studies.variants import Variant

_AIM = re.compile(
    rf"\s*(?:({CARD_BALANCE})|(?:{BALANCE}|{WORTH})([\w -]+?))\s*[<>=]".replace("_", "[ _-]"), re.I
)


def cards_set_by(settings: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name.rpartition(".")[0] for name in settings if "." in name))


def cards_to_measure(
    base: Variant, settings: Iterable[str], targets: Iterable[object] = (), *, is_asked: bool = False
) -> tuple[str, ...] | None:
    """None if the cards need not be judged at all."""
    aims = [found for target in targets if (found := _AIM.match(str(target)))]
    if not base.level.training and (is_asked or aims):
        raise UsageError(f"cards are judged by experts, and the level {base.level.name} trains none")
    varied = cards_set_by(settings) if base.level.training else []
    if not (is_asked or aims or varied):
        return None
    named = [*varied, *(name_of(aim[2]) for aim in aims if aim[2])]
    return tuple(kind.name for kind in kinds_of(base.game.rules) if kind.name in named)
