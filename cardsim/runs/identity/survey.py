"""Digests of all that a Python object is made of, which are the same in any process and any folder.

The user's functions and classes are followed into their code, and into every global that the code reads.
A library's are known by name and version. Any other object is taken apart as `copy.deepcopy` would take it.
"""

from __future__ import annotations

import os
import re
import secrets
import sys
from collections import Counter, deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any
from weakref import ReferenceType

import numpy as np

from cardsim.engine import Game
from cardsim.players.introspection import closure, reduced
from cardsim.runs.identity.code import global_names, imports, is_library, steps

STATE = "its settings and state"

_THIS_PROCESS = secrets.token_hex(8)
_FILE_NAME = re.compile(r"[^\0\n]{1,500}\.(?!py$)[A-Za-z]\w{0,11}")
_CLASS_BOOKKEEPING = ("_abc_impl", "__annotate__", "__annotate_func__")
_ANY_GLOBAL = ("globals", "eval", "exec")


class Survey:
    """`parts` has a digest of the object itself, and of each global and class attribute that it reaches.

    `files` are those that it names. `opaque` are the types that it holds and that show nothing of themselves.
    """

    def __init__(self, subject: object) -> None:
        self.parts: dict[str, str] = {}
        self.files: dict[str, Path] = {}
        self.opaque: set[str] = set()
        self._own: set[str] = set()  # installed packages that hold a player or a rule
        self._labels: dict[object, str] = {}
        self._uses: Counter[str] = Counter()
        self._seen: dict[int, tuple[object, str]] = {}  # the object is held, so that its id is not reused
        self._members: dict[str, dict[int, str]] = {}
        self._home = _home(type(subject))
        self._waiting = deque([(STATE, subject)])
        while self._waiting:
            label, value = self._waiting.popleft()
            try:
                self.parts[label] = _digest([self._of(value)])
            except RecursionError:
                self.parts[label] = self._unknowable(value)

    def _of(self, value: Any) -> str:
        kind = type(value)
        if kind is str:
            return repr(self._text(value))
        if kind is int:
            return hex(value)
        if value is None or kind in (bool, float, complex):
            return repr(value)
        if id(value) not in self._seen:
            self._seen[id(value)] = value, "itself"
            self._seen[id(value)] = value, _digest(map(self._of, self._pieces(value)))
        return self._seen[id(value)][1]

    def _pieces(self, value: Any) -> Iterable[object]:
        kind = type(value)
        if kind in (list, tuple):
            return kind.__name__, *value
        if kind in (dict, MappingProxyType):
            return "dict", *value, *value.values()
        if kind is bytes:
            return "bytes", sha256(value).hexdigest()
        if isinstance(value, set | frozenset):
            return kind, *sorted(map(self._of, value)), getattr(value, "__dict__", None)
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, ModuleType):
            return self._module(value.__name__, vars(value))
        if kind is FunctionType:
            return self._function(value)
        if kind is CodeType:
            return steps(value)
        if kind is property:
            return value.fget, value.fset
        if isinstance(value, ReferenceType):
            return "reference", value()
        if isinstance(value, PurePath):
            return "path", str(value)
        if isinstance(value, Game):
            constants = value.rules.settable
            return "game", *value.rules.bundle.contents, value.seats, constants, value.rules.limits
        if self._is_library(kind.__module__) and (pieces := self._of_library(value)):
            return pieces
        return (value.__func__, value.__self__) if kind is MethodType else self._object(value)

    def _of_library(self, value: Any) -> Iterable[object] | None:
        kind = type(value)
        module = type(getattr(value, "__self__", value) if callable(value) else value).__module__
        if name := self._name_in(module, value):  # such as os.environ, or random.choice with its generator
            return self._named(module, name)
        if hasattr(kind, "__dlpack__") and not isinstance(value, np.ma.MaskedArray):
            with suppress(Exception):
                plain = value.detach().cpu() if hasattr(kind, "detach") else value
                array = np.asarray(plain.float() if "bfloat" in str(plain.dtype) else plain)
                return "array", str(array.dtype), array.shape, _contents(array)
        if callable(value) and kind is not MethodType and hasattr(value, "__wrapped__"):
            return kind, value.__wrapped__  # a cache or a compiler, whose own state decides nothing
        return None

    def _object(self, value: Any) -> Iterable[object]:
        kind = type(value)
        try:
            parts = reduced(value, 4)
        except Exception:
            if state := getattr(value, "__dict__", None):
                return kind, sorted(state.items())
            # Python's own are locks, open files and the like.
            is_standard = kind.__module__.partition(".")[0] in sys.stdlib_module_names
            return kind, None if is_standard else self._unknowable(value)
        if isinstance(parts, str):
            return self._named(getattr(value, "__module__", None) or kind.__module__, parts)
        make, arguments, state, items, pairs = (*parts, None, None, None)[:5]
        if type(state) is dict and all(type(name) is str for name in state):
            state = dict(sorted(state.items()))
        return kind, None if make is _NEW else make, arguments, state, list(items or ()), list(pairs or ())

    def _function(self, function: FunctionType) -> Iterable[object]:
        code, namespace = function.__code__, function.__globals__
        module = namespace.get("__name__") or "__main__"
        held: list[object] = [function.__defaults__, function.__kwdefaults__, vars(function)]
        held += (value for _, _, value in closure(function))
        if self._is_library(module):
            is_made = "<locals>" in code.co_qualname  # perhaps around a function of the user's
            return *self._named(module, code.co_qualname), held if is_made else None
        used = [self._global(namespace, *names) for names in global_names(code)]
        if any(names[0] in _ANY_GLOBAL for names in global_names(code)):
            used += map(str, self._module(module, namespace))
        return code, held, used, self._imported(code, namespace.get("__package__"))

    def _global(self, namespace: Mapping[str, Any], name: str, *attributes: str) -> str:
        if name not in namespace or _is_special(name):
            return name
        value = namespace[name]
        is_own_module = isinstance(value, ModuleType) and not self._is_library(value.__name__)
        if is_own_module and attributes and attributes[0] in vars(value):
            return self._global(vars(value), *attributes)
        return self._part((id(namespace), name), name, value)

    def _module(self, name: str, namespace: Mapping[str, Any]) -> Iterable[object]:
        """One that is used as a whole, so that any of its names may matter."""
        if self._is_library(name):
            return self._named(name, name)
        return [self._global(namespace, each) for each in sorted(namespace) if not _is_special(each)]

    def _imported(self, code: CodeType, package: str | None) -> list[str]:
        """Modules imported during play are read from their files, as importing one now would run it."""
        own = (spec for spec in imports(code, package) if spec.has_location)
        return [self._source(spec) for spec in own if not self._is_library(spec.name, spec.origin)]

    def _source(self, spec: ModuleSpec) -> str:
        if spec.name not in self._labels:
            pieces: list[object] = []
            self._part(spec.name, f"the module {spec.name}", pieces)
            if isinstance(spec.loader, SourceFileLoader):
                with suppress(OSError, SyntaxError, ValueError):
                    code = compile(spec.loader.get_data(spec.loader.path), "", "exec", dont_inherit=True)
                    pieces += code, self._imported(code, spec.parent)
            else:
                self._text(spec.origin or "")
        return self._labels[spec.name]

    def _class(self, kind: type) -> Iterable[object]:
        module = str(kind.__module__)
        if module.partition(".")[0] != "cardsim" and any(map(_is_cardsim, kind.__mro__)):
            self._own.add(module.partition(".")[0])
        if self._is_library(module) and "<locals>" not in kind.__qualname__:
            return self._named(module, kind.__qualname__)
        members = [
            self._part((id(kind), name), f"{kind.__name__}.{name}", value)
            for name, value in sorted(vars(kind).items())
            if name not in _CLASS_BOOKKEEPING
            and (not _is_special(name) or isinstance(value, FunctionType | staticmethod | classmethod))
        ]
        return (self._part(id(kind), f"the class {kind.__name__}", (type(kind), kind.__bases__, members)),)

    def _part(self, key: object, name: str, value: object) -> str:
        """The label under which a value has its own digest."""
        if key not in self._labels:
            self._uses[name] += 1
            self._labels[key] = name if self._uses[name] == 1 else f"{name} ({self._uses[name]})"
            self._waiting.append((self._labels[key], value))
        return self._labels[key]

    def _named(self, module: str, name: str) -> tuple[object, ...]:
        top = module.partition(".")[0]
        if not self._is_library(module):  # compiled by the user
            self._text(getattr(sys.modules.get(module), "__file__", None) or "")
        version = getattr(sys.modules.get(top), "__dict__", {}).get("__version__")
        return top, name, None if top == "cardsim" else str(version)

    def _name_in(self, module: str, value: object) -> str | None:
        if module not in self._members:
            namespace = getattr(sys.modules.get(module), "__dict__", {}) if self._is_library(module) else {}
            self._members[module] = {id(each): name for name, each in namespace.items() if name != "_"}
        return self._members[module].get(id(value))

    def _is_library(self, module: str, file: str | None = None) -> bool:
        return module.partition(".")[0] not in self._own and is_library(module, file)

    def _text(self, text: str) -> str:
        """Less the player's own folder, which may move. Text that names a file adds it to `files`."""
        short = text
        if self._home and (text + os.sep).startswith(self._home + os.sep):
            short = "." + text.removeprefix(self._home)
        if short not in self.files and _FILE_NAME.fullmatch(text):
            places = os.path.expanduser(text), os.path.join(self._home, text)
            if found := next(filter(os.path.isfile, places), None):
                self.files[short] = Path(found).absolute()
        return short

    def _unknowable(self, value: object) -> str:
        self.opaque.add(type(value).__name__)
        return _digest([_THIS_PROCESS, str(id(value))])


_NEW = object().__reduce_ex__(4)[0]


def _contents(array: np.ndarray[Any, Any]) -> object:
    if array.dtype.hasobject:
        return array.tolist()
    return sha256(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data).hexdigest()


def _digest(pieces: Iterable[str]) -> str:
    return sha256("\0".join(pieces).encode(errors="surrogatepass")).hexdigest()[:16]


def _home(kind: type) -> str:
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return os.path.dirname(os.path.abspath(file)) if file and not _is_cardsim(kind) else ""


def _is_cardsim(kind: type) -> bool:
    return str(kind.__module__).partition(".")[0] == "cardsim"


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")
