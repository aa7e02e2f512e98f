"""Where cardsim relies on how another library behaves."""

import gc
import multiprocessing
import pickle
import struct
import sys
import threading
import time

import llvmlite.binding as llvm
import pytest
from support.paths import FERRY

import cardsim
from cardsim.compiler.layout import Layout
from cardsim.compiler.modules import module_text
from cardsim.engine.native.code import workspace_for
from cardsim.jit import machine
from cardsim.jit.translator import translate
from cardsim.jit.types import INT, Routine
from cardsim.players import parse_player

SEVEN = "define i64 @seven() { ret i64 7 }"


def compiled_seven():
    return machine.Library(machine.machine_code(SEVEN, machine.host()), machine.host())


def test_a_missing_function_is_an_error_and_no_crash():
    library = compiled_seven()
    assert library.call("seven") == 7
    with pytest.raises(cardsim.CardsimError, match="eight"):
        library.call("eight")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_forked_while_another_thread_compiles_can_compile(request):
    inside = threading.Event()

    def linger():
        if not inside.is_set():
            inside.set()
            time.sleep(0.3)

    callbacks = linger, lambda: None  # llvmlite calls them while it holds its lock
    gc.collect()
    llvm.ffi.register_lock_callback(*callbacks)
    request.addfinalizer(lambda: llvm.ffi.unregister_lock_callback(*callbacks))
    thread = threading.Thread(target=compiled_seven)
    thread.start()
    inside.wait()
    child = multiprocessing.get_context("fork").Process(target=compiled_seven)
    child.start()
    child.join(30)
    child.kill()
    thread.join()
    assert child.exitcode == 0


@pytest.mark.parametrize("triple", ["x86_64-pc-windows-msvc-elf", "aarch64-unknown-linux-gnu"])
def test_code_for_other_systems_needs_only_their_c_library(triple):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target, rules = machine.Target(triple, "generic", "", ()), cardsim.load(FERRY).rules
    with workspace_for(rules) as space:
        search = space.policy(parse_player("ismcts")).record
    typed = translate("entry", search, "choose", Routine((), INT), 128, target)
    needed = set()
    for text in module_text("watching", Layout(rules), has_pdep=False), typed:
        needed |= undefined_symbols(machine.machine_code(text, target))
    assert needed and needed <= {b"memcpy", b"memset", b"memmove", b"__chkstk"}


def undefined_symbols(code):
    sections = {
        each.name(): each.data() for each in llvm.ObjectFileRef.from_data(code).sections() if each.name()
    }
    # An ELF symbol takes 24 bytes: where its name starts, and at byte 6 its section, which is 0 if undefined.
    symbols = struct.iter_unpack("<I2xH16x", sections[b".symtab"])
    return {sections[b".strtab"][at:].partition(b"\0")[0] for at, section in symbols if at and not section}


def test_openspiel_makes_a_game_again_with_its_settings_and_limits():
    pyspiel = pytest.importorskip("pyspiel")
    from cardsim.adapters.openspiel import load

    game = load(cardsim.load(FERRY, settings={"LIMIT": 9}, limits={"decisions": 77}))
    for again in (
        pyspiel.load_game(str(game)),
        pickle.loads(pickle.dumps(game.new_initial_state())).get_game(),
    ):
        rules = again.model.game.rules
        assert (rules.constants["LIMIT"], rules.limits.decisions) == (9, 77)


def test_llvm_is_never_entered_without_the_lock_that_a_fork_takes():
    guarded = []
    callbacks = lambda: guarded.append(machine.COMPILING._is_owned()), lambda: None
    gc.collect()
    llvm.ffi.register_lock_callback(*callbacks)
    try:
        machine._target.cache_clear()
        engine = compiled_seven()._engine
        gc.collect()
        assert compiled_seven().call("seven") == 7
        gc.collect()
    finally:
        llvm.ffi.unregister_lock_callback(*callbacks)
    assert set(guarded) == {True}
    assert engine.closed
