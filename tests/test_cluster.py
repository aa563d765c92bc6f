"""A real Dask scheduler and two worker processes, on loopback."""

import contextlib
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import equipoise
import pytest
from distributed import Client, LocalCluster

TRIAL = equipoise.init("survival").text


@pytest.fixture(scope="module")
def cluster():
    """The client, and each worker's process by its name."""
    with contextlib.ExitStack() as stack:
        scheduler = LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None)
        client, workers = stack.enter_context(Client(stack.enter_context(scheduler))), {}
        for name in "ab":
            command = [
                sys.executable,
                "-m",
                "distributed.cli.dask_worker",
                client.scheduler.address,
            ]
            flags = [
                "--name",
                name,
                "--nthreads",
                "1",
                "--host",
                "127.0.0.1",
                "--no-nanny",
                "--no-dashboard",
            ]
            workers[name] = stack.enter_context(subprocess.Popen(command + flags))
            stack.callback(workers[name].kill)
        client.wait_for_workers(2, timeout=120)
        yield client, workers


def test_a_batch_of_reviews_and_a_benchmark_give_one_machines_results(cluster, root, monkeypatch):
    monkeypatch.chdir(root.path)
    address = cluster[0].scheduler.address
    (root.path / "some.jsonl").write_text(
        "\n".join((root.path / "records.jsonl").read_text().split("\n")[:20])
    )
    shared, alone = equipoise.review("some.jsonl", client=address), equipoise.review("some.jsonl")
    assert shared == alone and shared.lines == alone.lines and len(alone.lines) == 20
    scored = equipoise.bench_run("scored", agent="builtin", name="shared", client=address)
    assert (scored.tasks, scored.scores) == (
        2,
        equipoise.bench_score("scored", run=["builtin"]).scores,
    )


def test_bad_input_and_a_worker_with_another_version_are_clear_errors(cluster):
    client = cluster[0]
    with pytest.raises(equipoise.InputError, match="vary"):
        equipoise.simulate(TRIAL, vary=["nothing=1"], client=client)

    def pretend(version):
        __import__("equipoise").__version__ = version

    client.run(pretend, "0.0.1")
    with pytest.raises(equipoise.ClusterError, match="has Equipoise 0.0.1"):
        equipoise.simulate(TRIAL, client=client)
    client.run(pretend, equipoise.__version__)


def test_a_killed_workers_shard_is_run_again(cluster):
    client, workers = cluster
    job = {"trial": TRIAL, "vary": ["hazard_ratio=0.6,0.7,0.8"], "trials": 60_000}

    def is_busy(dask_scheduler):
        return any(own.name == "a" and own.processing for own in dask_scheduler.workers.values())

    with ThreadPoolExecutor() as pool:
        running = pool.submit(equipoise.simulate, **job, client=client, shards=7)
        while not client.run_on_scheduler(is_busy):
            assert not running.done()
            time.sleep(0.01)
        workers["a"].kill()
        assert running.result() == equipoise.simulate(**job)


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr("equipoise._cluster.PATIENCE", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(equipoise.ClusterError, match="cannot be reached"):
            equipoise.simulate(TRIAL, client=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
