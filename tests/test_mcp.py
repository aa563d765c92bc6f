"""`equipoise mcp`, through the official client."""

import asyncio
import json
import re

import pytest
from conftest import EXAMPLES, LONG, PROGRAM
from mcp import Client, StdioServerParameters


def talk(root, work, url=None, mode="auto"):
    async def session():
        arguments = ["mcp", "--root", str(root.path)]
        program = StdioServerParameters(command=str(PROGRAM), args=arguments, env=root.environment)
        async with Client(url or program, mode=mode) as client:
            return await work(client)

    return asyncio.run(asyncio.wait_for(session(), 300))


async def result_of(client, name, arguments):
    result = await client.call_tool(name, arguments)
    assert not result.is_error, (name, result.content)
    return result.structured_content


def test_every_tool_is_listed_and_answers_its_own_example(root):
    async def work(client):
        tools = (await client.list_tools()).tools
        assert {own.name for own in tools} == {*EXAMPLES, "read_result"}
        assert all(own.description and own.output_schema for own in tools)
        return {name: await result_of(client, name, own) for name, own in EXAMPLES.items()}

    for name, result in talk(root, work).items():
        assert result["provenance"]["operation"] == ("simulate" if name == "merge" else name)
        text = json.dumps(result, separators=(",", ":"))
        assert len(text) < 26_000 or name == "schema", name
        assert not re.search(r"SIM-\d", text), name
        saved = result.get("saved", {"files": []})
        assert all((root.path / saved["folder"] / own).is_file() for own in saved["files"])


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_both_transports_give_the_command_lines_result(root, mode):
    expected = root.json("monitor", "trial.toml", "--events", "175", "--z", "1.9")

    def work(client):
        return result_of(client, "monitor", EXAMPLES["monitor"])

    with root.serving("mcp", "--http") as server:
        for url in [None, f"{server.url}/mcp"]:
            result = talk(root, work, url, mode)
            assert {key: result[key] for key in expected} == expected


def test_a_long_result_is_paged_and_no_other_file_can_be_read(root):
    async def work(client):
        result = await result_of(client, "registry_risk", {"trial": "records.jsonl"})
        folder, trials, start = result["saved"]["folder"], [], 0
        assert {"path": "/trials", "length": 1200} in result["omitted"]
        while start is not None:
            request = {"folder": folder, "path": "/trials", "from": start}
            page = await result_of(client, "read_result", request)
            trials, start = trials + page["value"], page["next"]
        assert (await client.call_tool("read_result", {"folder": ".", "path": ""})).is_error
        return trials

    assert talk(root, work) == root.json("registry", "risk", "records.jsonl")["trials"]


def test_an_error_says_how_to_mend_the_call(root):
    async def work(client):
        calls = [("design", {"trail": "trial.toml"}), ("desing", {}), ("bench_run", {})]
        results = [await client.call_tool(*own) for own in calls]
        assert all(own.is_error for own in results)
        return [own.content[0].text for own in results]

    key, name, barred = talk(root, work)
    assert "`trial`" in key and "A call looks like this" in key
    assert "design" in name and "command line" in barred


def test_long_work_reports_progress_and_can_be_cancelled(root):
    async def work(client):
        heard = asyncio.Queue()

        async def hear(done, total, _):
            heard.put_nowait((done, total))

        request = LONG | {"out": "cancelled"}
        call = asyncio.create_task(client.call_tool("simulate", request, progress_callback=hear))
        first, second = await heard.get(), await heard.get()
        call.cancel()
        assert 0 < first[0] < second[0] < second[1]
        return await result_of(client, "init", {})

    assert talk(root, work)["text"] and not (root.path / "cancelled").exists()


def test_no_mistake_in_a_call_brings_back_a_patients_cells(root):
    lines = (root.path / "patients.csv").read_text().splitlines()
    (root.path / "small.csv").write_text("\n".join(lines[:150]))
    (root.path / "ragged.csv").write_text("\n".join([*lines[:9], lines[9] + ",x", *lines[10:]]))
    mistakes = [{key: "patient"} for key in ["arm", "time", "event"]] + [
        {"event": "patient", "event_value": ["SIM-000"]},
        {"data": "small.csv", "covariates": ["patient"], "subject": "none"},
        {"data": "ragged.csv"},
    ]

    async def work(client):
        return [await client.call_tool("analyze", EXAMPLES["analyze"] | own) for own in mistakes]

    for result in talk(root, work):
        assert not re.search(r"SIM-(?!000)", result.content[0].text), result.content
