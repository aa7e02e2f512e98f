"""The studies. Each is a package here, which `registry` finds by its files.

- `study.py` has the Python call, named as the package is. It plans the games, hands them to a `Runner` and
  makes a result of what comes back.
- `command.py` has the command, named as the package is. It alone prints.
- `summary.py` puts the result into lines and tables for the terminal.
- `page.py` has the `REPORT`: its tables, its page, and how to read the result back from the records.
- `templates/` has the page's markup.

`cardsim --help` imports every `__init__.py` and `command.py`, so these import nothing heavy at the top.
`measuring/`, `standings/` and the modules beside the packages are what several studies share.
"""
