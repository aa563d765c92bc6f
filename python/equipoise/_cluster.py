"""Runs a job's shards on Dask, which also runs a lost worker's again."""

import contextlib
import dataclasses
import json
import os
from collections.abc import Iterator
from typing import Any

from . import _native
from ._errors import ClusterError, InputError
from ._request import Request

#: The operations that can be split, each with the keys that may be paths.
SPLIT = {"simulate": ["trial"], "review": ["trial", "risk_model"], "bench_run": ["folder"]}
#: In seconds, for the scheduler and for its first worker.
PATIENCE = 10


def run_shard(request: Request, shard: str, version: str) -> str:
    """On a worker, where one thread is one task's share."""
    if version != _native.VERSION:
        raise ClusterError(f"a worker has Equipoise {_native.VERSION}. Install {version} there.")
    return request.run(1, shard=shard).json()


@contextlib.contextmanager
def connected(client: Any) -> Iterator[Any]:
    if not isinstance(client, str):
        if not hasattr(client, "gather"):
            raise InputError("client: give a Dask client, or a scheduler's address.")
        yield client
        return
    try:
        from distributed import Client

        own = Client(client, timeout=PATIENCE, set_as_default=False)
    except ImportError as error:
        raise ClusterError("Dask is not installed. Run `pip install distributed`.") from error
    except (OSError, ValueError) as error:
        raise ClusterError(f"the scheduler at {client} cannot be reached: {error}") from error
    with own:
        yield own


def worker_threads(client: Any) -> int:
    """After a check that every worker has this version."""
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError as error:
        mend = "Start one, or wait with `client.wait_for_workers`."
        raise ClusterError(f"the scheduler has no worker. {mend}") from error

    # A local function is sent whole, so a worker can run it with any version or none.
    def installed() -> str | None:
        try:
            return str(__import__("equipoise").__version__)
        except ImportError:
            return None

    for worker, version in client.run(installed, on_error="ignore").items():
        if version != _native.VERSION:
            found = f"Equipoise {version}" if version else "no Equipoise"
            raise ClusterError(f"the worker {worker} has {found}. Install {_native.VERSION} there.")
    return sum(client.nthreads().values())


def portable(request: Request) -> Request:
    """With each path from the root, since a worker starts in a folder of its own."""
    paths = {key: request.values.get(key) for key in SPLIT[request.operation]}
    whole = {
        k: os.path.abspath(v) for k, v in paths.items() if isinstance(v, str) and os.path.exists(v)
    }
    return dataclasses.replace(request, values=request.values | whole)


def check_bench(request: Request) -> int:
    """The tasks of a benchmark, which is the most shards that it can have."""
    if "max_cost" in request.values or "max_cost" in request.values.get("model", {}):
        raise InputError(
            "max_cost: each shard would spend it. Run on one machine, or leave it out."
        )
    tasks = os.path.join(request.values.get("folder", ""), "tasks")
    return len(os.listdir(tasks)) if os.path.isdir(tasks) else 1


def run(request: Request, client: Any, shards: int | None) -> _native.Response:
    if "shard" in request.values:
        raise InputError("shard: a cluster runs every shard. Give `shards`, their number.")
    request, is_bench = portable(request), request.operation == "bench_run"
    most = check_bench(request) if is_bench else None
    with connected(client) as own:
        threads = worker_threads(own)
        count = shards or 2 * threads
        count = min(count, most or count)
        futures = [
            own.submit(run_shard, request, f"{part + 1}/{count}", _native.VERSION, pure=False)
            for part in range(count)
        ]
        try:
            parts = own.gather(futures)
        except BaseException:
            own.cancel(futures)
            raise
    if is_bench:
        scored = {"folder": request.values["folder"], "run": [json.loads(parts[0])["run"]]}
        return Request("bench_score", scored).run(None)
    return Request("merge", {"shards": [{"text": own} for own in parts]}).run(None)
