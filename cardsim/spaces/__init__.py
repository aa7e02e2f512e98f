"""A game's actions and observations as numbers of a fixed shape, for programs that learn.

Each comes in two styles. The *compact* one is for `vector_env` and views. The *literal* one follows the text
of the rules, and is for PettingZoo and OpenSpiel. `Actions` and `Blueprint` hold a style as tables, and one
`Menu` and one `Observer` read those, in typed Python.
"""
