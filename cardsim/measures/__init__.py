"""Pure functions of records. Each `Measure` is defined once, in `definitions/`, and `registry` lists them."""
