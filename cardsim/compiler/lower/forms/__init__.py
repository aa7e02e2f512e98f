"""The code for each form of the core language, as one function marked with `@lowers`."""
