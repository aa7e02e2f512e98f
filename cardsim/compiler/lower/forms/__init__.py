"""The code for each form of the core language, as one method marked with `@lowers`."""
