"""`--cluster`, for every command that takes `--workers`."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Option

from cardsim.terminal.output import tell

Address = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on the Dask cluster whose scheduler is at HOST:PORT.")
]


def with_cluster(command: Callable[..., None]) -> Callable[..., None]:
    """Add the option. The command gets the cluster as its `workers`, and passes that on unread."""
    if "workers" not in inspect.signature(command).parameters:
        return command

    @wraps(command)
    def wrapped(*, cluster: str | None, **arguments: Any) -> None:
        if cluster is None:
            return command(**arguments)
        import logging

        from cardsim.workers.cluster import Cluster, connected
        from cardsim.workers.execute import worker_count

        most = worker_count(arguments["workers"])
        with connected(cluster) as client:
            logging.getLogger("distributed.client").disabled = True  # the run's own error says it better
            if not client.nthreads():
                tell(f"Waiting for a worker to join {cluster}")
            return command(**arguments | {"workers": Cluster(client, most)})

    signature = inspect.signature(command, eval_str=True)
    parameters = list(signature.parameters.values())
    at = list(signature.parameters).index("workers")
    parameters.insert(at + 1, parameters[at].replace(name="cluster", annotation=Address, default=None))
    wrapped.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    wrapped.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapped
