"""The compiler from a checked game to machine code. Importing it loads LLVM."""

from cardsim.compiler.program import Program, program_for

__all__ = ["Program", "program_for"]
