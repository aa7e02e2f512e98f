"""The IR builder, LLVM and the cache of machine code. Nothing here knows of cards."""
