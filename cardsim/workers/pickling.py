"""A user's code as it goes to a new process on this machine, and an error as it comes back."""

from __future__ import annotations

import pickle
import traceback
from collections.abc import Mapping
from contextlib import suppress
from functools import reduce
from importlib import import_module
from typing import Any

import cloudpickle

from cardsim.errors import UsageError, WorkerError
from cardsim.runs.inventory import Holding, checksum

_loading = False


def dump_with_globals(thing: object, holdings: Mapping[str, Holding]) -> tuple[bytes, list[Any]]:
    """What a script or a notebook defines goes whole. A module is imported there, and so starts its threads.

    Its variables go too, since the caller may have set them, or they may have been drawn at random.
    """
    variables = []
    for value, summed, address in holdings.values():
        if address and address[0] != "__main__":
            with suppress(Exception):  # a lock or a session is left to the import
                variables.append((address, summed, cloudpickle.dumps(value)))
    return cloudpickle.dumps(thing), variables


def load_with_globals(pickled: tuple[bytes, list[Any]]) -> Any:
    global _loading
    _loading = True
    try:
        thing = pickle.loads(pickled[0])
        for (module, owner, name), summed, value in pickled[1]:
            with suppress(Exception):  # such as for a class within a function, which went whole
                holder = reduce(getattr, filter(None, owner.split(".")), import_module(module))
                if name not in vars(holder) or checksum(vars(holder)[name]) != summed:
                    setattr(holder, name, pickle.loads(value))
        return thing
    finally:
        _loading = False


def refuse_while_loading() -> None:
    """Or each new process would import the module, play its run, and start another."""
    if _loading:
        raise UsageError("its module plays games when it is imported")


def pickled_error(error: Exception) -> bytes:
    """The error with its traceback as a note, or its words if it cannot cross between processes."""
    trace = "In a worker:\n" + "".join(traceback.format_exception(error))
    error.add_note(trace)
    try:
        reply: bytes = cloudpickle.dumps(error)
        pickle.loads(reply)
    except Exception:
        return pickle.dumps(WorkerError(trace))
    return reply
