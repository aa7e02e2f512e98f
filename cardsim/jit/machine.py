"""LLVM: from a module's text to machine code, and from machine code to functions that Python can call."""

from __future__ import annotations

import ctypes
import os
import sys
import threading
import weakref
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import llvmlite.binding as llvm
from llvmlite.binding.newpassmanagers import NewPassManager

from cardsim.errors import CardsimError

# These have pdep, but run it in microcode, far slower than the portable way.
_SLOW_PDEP = ("bdver4", "znver1", "znver2")

# Held for every call into LLVM, and across a fork: a child forked while another thread is inside LLVM would
# wait for ever for a lock that nobody holds.
COMPILING = threading.RLock()
if sys.platform != "win32":
    os.register_at_fork(
        before=COMPILING.acquire, after_in_parent=COMPILING.release, after_in_child=COMPILING.release
    )

# Freeing an engine is such a call, so it is not left to the garbage collector, which may run at any time.
_RETIRED: list[tuple[Any, bytes]] = []


@dataclass(frozen=True)
class Target:
    triple: str
    cpu: str
    features: str
    llvm_version: tuple[int, ...]

    @property
    def has_pdep(self) -> bool:
        return (
            self.triple.startswith("x86_64")
            and "+bmi2" in self.features.split(",")
            and self.cpu not in _SLOW_PDEP
        )


def host() -> Target:
    """This processor, or with CARDSIM_PORTABLE=1 one without its newer instructions."""
    return _target(portable=os.environ.get("CARDSIM_PORTABLE") == "1")


@cache
def _target(*, portable: bool) -> Target:
    with COMPILING:
        return _detected(portable=portable)


def _detected(*, portable: bool) -> Target:
    try:
        llvm.check_jit_execution()
    except OSError as error:
        raise CardsimError("this system forbids running compiled code; use --engine interpreter") from error
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple = llvm.get_process_triple()
    cpu, features = "x86-64-v2" if triple.startswith("x86_64") else "generic", ""
    if not portable:
        cpu = llvm.get_host_cpu_name()
        with suppress(RuntimeError):  # some systems do not tell
            features = llvm.get_host_cpu_features().flatten()
    return Target(triple, cpu, features, tuple(llvm.llvm_version_info))


def _machine(target: Target) -> Any:
    return llvm.Target.from_triple(target.triple).create_target_machine(
        cpu=target.cpu, features=target.features, opt=2, jit=True, codemodel="jitdefault"
    )


def machine_code(text: str, target: Target) -> bytes:
    # A context keeps every constant that it has ever seen, so each module gets its own.
    with (
        COMPILING,
        llvm.create_context() as context,
        llvm.parse_assembly(text, context) as module,
        _machine(target) as machine,
    ):
        module.triple, module.data_layout = target.triple, str(machine.target_data)
        module.verify()
        _optimise(module, machine)
        return bytes(machine.emit_object(module))


def _optimise(module: Any, machine: Any) -> None:
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    # Wide loads of values that were just stored one by one stall, and loops here are short.
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_unrolling = False
    builder = llvm.create_pass_builder(machine, tuning)
    passes = builder.getModulePassManager()
    passes.run(module, builder)
    # llvmlite never frees a pass manager itself: the wrong one of its base classes is asked to.
    NewPassManager._dispose(passes)
    passes.detach()


class Library:
    """Loaded machine code. Its functions are valid only while it lives."""

    def __init__(self, code: bytes, target: Target) -> None:
        with COMPILING:
            while _RETIRED:
                _RETIRED.pop()[0].close()
            empty = llvm.parse_assembly("")
            empty.triple = target.triple
            self._engine = llvm.create_mcjit_compiler(empty, _machine(target))
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            self._engine.finalize_object()
        weakref.finalize(self, _RETIRED.append, (self._engine, code))  # the engine reads the code in place
        self._addresses: dict[str, int] = {}
        self._functions: dict[str, Any] = {}

    def address(self, name: str) -> int:
        if name not in self._addresses:
            with COMPILING:
                self._addresses[name] = int(self._engine.get_function_address(name))
        if not (address := self._addresses[name]):  # the function is missing, and calling it would crash
            raise CardsimError(f"the compiled function {name} did not load; use --engine interpreter")
        return address

    def call(self, name: str, *arguments: int) -> int:
        """Every argument is a number or an address. Other threads run meanwhile."""
        if name not in self._functions:
            signature = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * len(arguments))
            self._functions[name] = signature(self.address(name))
        result: int = self._functions[name](*arguments)
        return result
