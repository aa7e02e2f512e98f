"""The built-in measures. `registry` finds every `Measure` that a module here defines."""
