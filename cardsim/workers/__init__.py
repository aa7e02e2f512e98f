"""Playing the plans of a run in this process, in a pool or on a cluster. `execute` is the way in."""
