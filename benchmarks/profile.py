"""Sample a game's playouts with Linux's `perf`, and say which rules and which lowerings take the time."""

from __future__ import annotations

import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from time import process_time, sleep
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks.timing import Side, playouts, size_for
from cardsim.compiler.modules import module_text
from cardsim.compiler.program import Program
from cardsim.engine import load
from cardsim.engine.native.code import compiled
from cardsim.jit.ir import Function
from cardsim.jit.machine import Library, machine_code
from cardsim.language import tree as t
from cardsim.language.bundle import SourceBundle

_ROWS = 16
_DEBUG = 900_000  # the first number of our metadata, far past those of the module


class Origin(NamedTuple):
    """What an instruction was written for, and by."""

    rule: str
    lowering: str


def _origin(bundle: SourceBundle) -> Origin:
    frame, lowering = sys._getframe(), ""
    while frame.f_back:
        frame = frame.f_back
        path = Path(frame.f_code.co_filename)
        if not lowering and "compiler" in path.parts:
            lowering = f"{path.stem}.{frame.f_code.co_name}"
        for name in "node", "fork", "choice", "block":
            if lowering and isinstance(node := frame.f_locals.get(name), t.Node):
                return Origin(f"{bundle.spot(node.position)}, {type(node).__name__}", lowering)
    return Origin("(the game's start and end)", lowering)


def _traced(program: Program) -> tuple[bytes, list[Origin]]:
    """The module `playing`, in which each instruction's line number is a place in a list of origins."""
    origins, begin = {Origin("(unknown)", "(unknown)"): 0}, Function.__init__

    class Lines(list[str]):
        def append(self, text: str) -> None:
            first, newline, rest = text.partition("\n")
            place = (
                f"line: {origins.setdefault(_origin(program.rules.bundle), len(origins))}, scope: !{_DEBUG}"
            )
            super().append(f"{first}, !dbg !DILocation({place}){newline}{rest}")

    def begin_traced(f: Function, *arguments: Any) -> None:
        begin(f, *arguments)
        if f.name == "playout":
            f._head += f" @@ !dbg !{_DEBUG}"
            f._lines = Lines()

    with patch.object(Function, "__init__", begin_traced):
        text = module_text("playing", program.layout, has_pdep=program.target.has_pdep)
    text = re.sub(r"@@ (!dbg !\d+)(.*) \{", r"\2 \1 {", text)  # it must follow every attribute
    text += f"""
        !{_DEBUG} = distinct !DISubprogram(name: "playout", file: !{_DEBUG + 1}, unit: !{_DEBUG + 2},
            type: !DISubroutineType(types: !{{}}), spFlags: DISPFlagDefinition)
        !{_DEBUG + 1} = !DIFile(filename: "origin", directory: "")
        !{_DEBUG + 2} = distinct !DICompileUnit(language: DW_LANG_C, file: !{_DEBUG + 1},
            emissionKind: LineTablesOnly)
        !{_DEBUG + 3} = !{{i32 2, !"Debug Info Version", i32 3}}
        !llvm.dbg.cu = !{{!{_DEBUG + 2}}}
        !llvm.module.flags = !{{!{_DEBUG + 3}}}"""
    return machine_code(text, program.target), list(origins)


def _output(*command: object) -> str:
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout


def _sample(play: Side, seconds: float, data: Path) -> Counter[int]:
    """How often each address was found running."""
    size = size_for(play, 0.05)
    command = f"perf record -q -e cpu-clock -F 10000 -p {os.getpid()} -o".split()
    with subprocess.Popen([*command, data]) as perf:
        sleep(0.3)  # for it to attach
        began = process_time()
        while process_time() - began < seconds:
            play(size)
        perf.send_signal(signal.SIGINT)
    return Counter(int(word, 16) for word in _output("perf", "script", "-F", "ip", "-i", data).split())


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.profile", description=__doc__)
    parser.add_argument("game", help="a bundled game or a file")
    parser.add_argument("--seconds", type=float, default=1.0)
    parser.add_argument("--assembly", action="store_true", help="list every instruction with its samples")
    options = parser.parse_args(arguments)
    game = load(options.game)
    program = compiled(game.rules).program
    code, origins = _traced(program)
    program.playing = Library(code, program.target)
    with tempfile.TemporaryDirectory() as folder:
        samples = _sample(playouts(game), options.seconds, Path(folder, "samples"))
        Path(folder, "code").write_bytes(code)
        listing = _output("objdump", "-dl", "-Mintel", "--no-show-raw-insn", Path(folder, "code"))

    rules, lowerings, origin, start = Counter[str](), Counter[str](), origins[0], 0
    for line in listing.splitlines():
        if found := re.fullmatch(r"(\w+) <playout>:", line):
            start = program.playing.address("playout") - int(found[1], 16)
        elif found := re.match(r"\S*origin:(\d+)", line):
            origin = origins[int(found[1])]
        elif found := re.match(r" *(\w+):\t(.*)", line):
            count = samples[start + int(found[1], 16)]
            rules[origin.rule] += count
            lowerings[origin.lowering] += count
            if options.assembly:
                print(f"{count:5} {found[1]:>5} {found[2]:52} {origin.rule}, {origin.lowering}")
    print(f"{rules.total():,} of {samples.total():,} samples are in the playout.")
    for title, counts in ("By rule", rules), ("By lowering", lowerings):
        print(f"\n{title}")
        for name, count in counts.most_common(_ROWS):
            print(f"{count / rules.total():6.1%}  {name}")


if __name__ == "__main__":
    main()
