"""Rules as nested lists of words, to lay them out and to shrink them."""

import re

WIDTH = 100


def read_lists(text):
    open_lists = [[]]
    for token in re.findall(r"[()]|[^\s()]+", re.sub(";;.*", "", text)):
        if token == "(":
            open_lists.append([])
        else:
            item = open_lists.pop() if token == ")" else token
            open_lists[-1].append(item)
    return open_lists[0][0]


def flat(item):
    return item if isinstance(item, str) else f"({' '.join(map(flat, item))})"


def layout(item, indent=0):
    line = flat(item)
    if isinstance(item, str) or indent + len(line) <= WIDTH or all(isinstance(part, str) for part in item):
        return line
    text = layout(item[0], indent + 1)
    for part in item[1:]:
        text += f" {part}" if isinstance(part, str) else f"\n{' ' * (indent + 1)}{layout(part, indent + 1)}"
    return f"({text})"


def smaller(item):
    """Each way to drop one list, or to put something simpler in its place; the boldest first."""
    edits = []
    for path, part in _lists_within(item, ()):
        inner = [found for route, found in _lists_within(part, ()) if len(route) <= 3]
        for replacement in ([], ["1"], ["(current player)"], *([found] for found in inner)):
            if (gain := len(flat(part)) + 2 - len(flat(replacement))) > 0:
                edits.append((gain, path, replacement))
    for _, path, replacement in sorted(edits, key=lambda edit: -edit[0]):
        yield flat(_at(item, path)) + flat(replacement), _replaced(item, path, replacement)


def _lists_within(item, path):
    for index, part in enumerate(item):
        if isinstance(part, list):
            yield (*path, index), part
            yield from _lists_within(part, (*path, index))


def _at(item, path):
    return _at(item[path[0]], path[1:]) if path else item


def _replaced(item, path, replacement):
    index, *rest = path
    middle = [_replaced(item[index], rest, replacement)] if rest else replacement
    return [*item[:index], *middle, *item[index + 1 :]]
