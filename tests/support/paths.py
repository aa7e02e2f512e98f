"""Where the tests' games and samples are."""

import json
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
PROJECT = TESTS.parent
FORMATS = TESTS / "formats"

CASES = TESTS / "cases"
EXACT = CASES / "exact"
FAULTS = CASES / "faults"
MISTAKES = CASES / "mistakes"

BAZAAR = PROJECT / "docs" / "examples" / "bazaar.rcy"
BLUFF = CASES / "Bluff.rcy"
DUEL = CASES / "duel.rcy"
FERRY = EXACT / "Ferry3.rcy"
HANDS = CASES / "Hands.rcy"
HARVEST = CASES / "Harvest.rcy"
HIGH_CARD = CASES / "HighCard.rcy"
LEDGE = CASES / "Ledge.rcy"
STALL = CASES / "Stall.rcy"
TOLL = CASES / "Toll.rcy"
WAGER = CASES / "Wager.rcy"

# Other people's games, which are not part of the project.
PUBLIC = PROJECT.parent / "shared" / "public"
LISTED = json.loads((PUBLIC / "expected.json").read_text("utf-8")) if PUBLIC.is_dir() else {}
# Without the files there is one case, which the `public` fixture skips with its reason.
PLAYABLE = [name for name, entry in LISTED.items() if entry["expect"] != "error"] or ["absent"]
