"""A report's page as data, for tests that need no browser."""

import json
from base64 import b64decode
from collections import defaultdict
from html.parser import HTMLParser
from xml.etree import ElementTree

_EMPTY = {"meta", "link", "img", "br", "input"}
_BLOCKS = {"td", "th", "li", "p", "dt", "dd", "h2", "h3", "div", "summary"}


class Page(HTMLParser):
    """Its tags; and by id, the text, figures and links within each element. `""` stands for the whole."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.folded, self.replays, self._open = [], defaultdict(str), {}, []
        self.text, self.figures, self.links = defaultdict(str), defaultdict(list), defaultdict(list)
        self.feed(path.read_text(encoding="utf-8"))
        for texts in self.text, self.folded:
            texts.update({name: " ".join(text.replace("\u2060", "").split()) for name, text in texts.items()})
        self.text = dict(self.text)

    @property
    def _within(self):
        return ["", *(name for _, name in self._open if name)]

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, attributes := dict(attributes)))
        if tag not in _EMPTY:
            self._open.append((tag, attributes.get("id")))
        if tag in _BLOCKS:
            self.handle_data(" ")
        if tag == "img":
            figure = ElementTree.fromstring(b64decode(attributes["src"].split(",")[1]))
        for name in self._within:
            self.figures[name] += [figure] if tag == "img" else []
            self.links[name] += [attributes["href"]] if tag == "a" else []

    def handle_endtag(self, tag):
        if tag not in _EMPTY:
            assert self._open.pop()[0] == tag

    def handle_data(self, data):
        tags = [tag for tag, _ in self._open]
        if tags[-1:] == ["script"] and self.tags[-1][1].get("type") == "application/json":
            self.replays[self._within[-1]] = json.loads(data)
        elif tags[-1:] not in (["script"], ["style"]):
            for name in self._within:
                self.text[name] += data
                self.folded[name] += data * ("details" in tags)


def labels(figure):
    return [text.text for text in figure.iter("{http://www.w3.org/2000/svg}text")]
