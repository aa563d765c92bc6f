"""What a Python call adds to an operation, and how a grid scales on Dask."""

import statistics
import time
from collections.abc import Callable

import equipoise
from distributed import Client, LocalCluster

TRIAL = equipoise.init("survival").text
RATIOS = ",".join(str(own / 100) for own in range(60, 80))
GRID = [f"hazard_ratio={RATIOS}", "delay=0 months,3 months"]


def seconds(work: Callable[[], object], repeats: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(repeats))


def on_workers(workers: int) -> float:
    """The seconds for the grid. Those for the same grid with next to no trials are printed."""
    cluster = LocalCluster(n_workers=workers, threads_per_worker=1, dashboard_address=None)
    with cluster, Client(cluster) as client:

        def grid(trials: int, shards: int | None = None) -> object:
            return equipoise.simulate(TRIAL, vary=GRID, trials=trials, client=client, shards=shards)

        grid(100)
        few, many = seconds(lambda: grid(100), 3), seconds(lambda: grid(100, 40), 1)
        print(f"{workers} workers: {few:.2f} s for no work, and {many:.2f} s in 40 shards.")
        return seconds(lambda: grid(200_000), 1)


if __name__ == "__main__":
    # It computes nothing, so its time is the most that a call adds.
    print(f"A whole call of examples takes {1000 * seconds(equipoise.examples, 2000):.2f} ms.")
    one, two = on_workers(1), on_workers(2)
    print(
        f"The grid takes {one:.1f} s on one worker and {two:.1f} s on two: {one / two:.2f} times."
    )
