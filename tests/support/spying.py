"""An oracle for what happens in a game that owes nothing to the interpreter's events."""


class Spied(dict):
    """A state's piles or cells, which report each assignment just after it. A copy reports nothing."""

    def __init__(self, items, report):
        super().__init__(items)
        self.report = report

    def __setitem__(self, key, value):
        super().__setitem__(key, value)
        self.report(key, value)
