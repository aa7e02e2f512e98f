"""The name of an option that survives a redeal, where its index would not."""

OptionKey = tuple[int, ...]  # the statement's index, then a key for each fork
