"""The pass between syntax and checker, which turns convenient forms and old spellings into core forms.

To add a convenient form, write one function in `forms`. Nothing after this pass needs to know of it.
"""

from cardsim.language.expansion import forms  # noqa: F401 (importing it registers its forms)
from cardsim.language.expansion.expander import expand, shorthand_words

__all__ = ["expand", "shorthand_words"]
