"""The core tree: what a game means once dialects, convenient forms, names and types are settled.

Declared constants are already replaced by their values. Nodes compare by identity and each stands at
one place in the tree, so analyses can keep their findings in sets and dicts of nodes. Each kind of node
declares its `Facts` beside its fields, and the analyses work from those.
"""

# ruff: noqa: F403
from cardsim.language.tree.actions import *
from cardsim.language.tree.alternatives import *
from cardsim.language.tree.base import *
from cardsim.language.tree.cards import *
from cardsim.language.tree.conditions import *
from cardsim.language.tree.control import *
from cardsim.language.tree.faces import *
from cardsim.language.tree.faults import *
from cardsim.language.tree.groups import *
from cardsim.language.tree.numbers import *
from cardsim.language.tree.rules import *
from cardsim.language.tree.seats import *
from cardsim.language.tree.slots import *
from cardsim.language.tree.studying import *
from cardsim.language.tree.telling import *
from cardsim.language.tree.types import *
from cardsim.language.tree.values import *
