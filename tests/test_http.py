"""`equipoise serve`: its API, its jobs, and what it refuses."""

import shlex
import subprocess
import sys
import time

import pytest
from conftest import EXAMPLES, LONG

TOKEN = "0123456789abcdef"


def waited(server, job, states=("done", "failed", "cancelled")):
    while job["state"] not in [*states, "failed"]:
        time.sleep(0.02)
        job = server.send("GET", f"/v1/jobs/{job['id']}")[1]
    return job


@pytest.mark.parametrize(
    "name", ["simulate", "analyze", "dose_next", "evidence_digitize", "review"]
)
def test_a_call_and_a_job_give_the_result_of_the_jobs_command(root, server, name):
    status, job = server.call(name, EXAMPLES[name], "/jobs")
    job = waited(server, job)
    assert status == 202 and "report.html" in job["files"], job
    expected = root.json(*shlex.split(job["command"])[1:])
    assert job["result"] == expected
    assert server.call(name, EXAMPLES[name]) == (200, expected)
    assert server.send("GET", f"/v1/jobs/{job['id']}/files/result.json") == (200, expected)


def test_jobs_queue_up_to_their_limit_block_no_call_and_can_be_cancelled(server):
    started = [server.call("simulate", LONG, "/jobs") for _ in range(33)]
    assert [own[0] for own in started] == [202] * 32 + [429]
    jobs = [own[1] for own in started[:32]]
    waited(server, jobs[0], ["running"])
    assert server.call("dose_table", EXAMPLES["dose_table"])[0] == 200
    assert server.send("GET", f"/v1/jobs/{jobs[-1]['id']}")[1]["state"] == "queued"
    for job in reversed(jobs):
        server.send("DELETE", f"/v1/jobs/{job['id']}")
    assert {waited(server, own)["state"] for own in jobs} == {"cancelled"}


def test_a_request_past_a_limit_is_refused(root, server):
    too_many = LONG | {"vary": ["hazard_ratio=0.6,0.7,0.8"]}
    assert server.call("simulate", too_many)[0] == 413
    for path, size in [("/v1/uploads?name=a", 257 << 20), ("/v1/operations/design", 17 << 20)]:
        assert server.send("POST", path, "", Content_Length=str(size))[0] == 413
    with root.serving("serve", "--time-limit", "1") as hurried:
        status, reply = hurried.call("simulate", LONG)
    assert status == 413 and "time limit" in reply["error"]["message"]


def test_no_path_leads_out_of_the_root(root, server):
    outer = root.path.parent
    (outer / "secret.toml").write_text((root.path / "trial.toml").read_text())
    (root.path / "link.toml").symlink_to(outer / "secret.toml")
    (root.path / "copy").mkdir()
    (root.path / "copy/up").symlink_to(outer)
    evidence = (root.path / "evidence.toml").read_text()
    evidence += "[[trial]]\nname = 'D'\npatients = '../secret.toml'\ntime_unit = 'months'\n"
    evidence += "arms = { a = 'new class', b = 'standard of care' }"
    calls = [
        ("design", {"trial": "../secret.toml"}),
        ("design", {"trial": str(outer / "secret.toml")}),
        ("design", {"trial": "link.toml"}),
        ("design", {"trial": "trial.toml"}, "?out=../out"),
        ("design", {"trial": "trial.toml"}, "?out=copy/up/out"),
        ("evidence_predict", {"evidence": {"text": evidence}}),
        ("registry_search", {"words": "gout", "store": "../out"}),
        ("bench_generate", {"suite": "analysis", "tasks": 1, "out": "../out"}),
        ("bench_generate", {"suite": "dose", "from": "copy"}),
        ("bench_score", {"folder": ".."}),
    ]
    for call in calls:
        status, reply = server.call(*call)
        assert status == 422 and "outside" in reply["error"]["message"], (call, reply)
    path = server.send("POST", "/v1/uploads?name=../../../out", "text")[1]["path"]
    assert (root.path / path).resolve().parent.parent == root.path / "equipoise-out"
    assert server.call("redesign", EXAMPLES["redesign"])[0] == 200
    assert not (outer / "out").exists() and not (outer / "home").exists()


def test_a_request_chooses_no_address_and_runs_no_command(server):
    for model in [{"url": server.url}, {"api": "openai"}, {"config": "trial.toml"}]:
        status, reply = server.call("review", EXAMPLES["review"] | {"model": {"name": "m"} | model})
        assert status == 422 and "may not set" in reply["error"]["message"]
    assert server.call("bench_run", {"folder": "scored", "agent": "true"})[0] == 404


@pytest.mark.parametrize("path", ["/v1/operations", "/mcp", "/"])
def test_a_foreign_host_or_origin_is_refused(server, path):
    others = [{"Origin": "http://other.example"}, {"Origin": "null"}, {"Host": "other.example"}]
    assert [server.send("GET", path, **own)[0] for own in others] == [403] * 3
    assert server.send("GET", "/v1/operations", Origin=server.url)[0] == 200


def test_a_token_is_needed_beyond_loopback_and_is_then_checked(root):
    refused = root.run("serve", "--host", "0.0.0.0")
    assert refused.returncode == 2 and "EQUIPOISE_TOKEN" in refused.stderr
    with root.serving(EQUIPOISE_TOKEN=TOKEN) as server:
        for path in ["/v1/operations", "/mcp", "/", "/?token=wrong"]:
            assert server.send("GET", path)[0] == 401
        for token, status in [(TOKEN, 200), (TOKEN[:-1], 401)]:
            assert server.send("GET", "/v1/jobs", Authorization=f"Bearer {token}")[0] == status


def test_schemathesis_finds_no_server_error(root, tmp_path):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    with root.serving("serve", "--time-limit", "2", EQUIPOISE_OFFLINE="1") as server:
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
        flags = [
            "--checks",
            checks,
            "--seed",
            "1",
            "--max-examples",
            "10",
            "--phases",
            "examples,fuzzing",
        ]
        flags += ["--suppress-health-check", "all"]
        done = subprocess.run(
            command + flags, cwd=tmp_path, capture_output=True, text=True, check=False
        )
    assert done.returncode == 0, done.stdout[-6000:]
