"""A root full of invented files, and the program's servers on loopback."""

import contextlib
import http.client
import json
import os
import random
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import tomllib

PROJECT = Path(__file__).parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", PROJECT / "target"))
PROGRAM = Path(os.environ.get("EQUIPOISE_PROGRAM", TARGET / "debug/equipoise"))
GUIDE = tomllib.loads((PROJECT / "crates/servers/src/guide.toml").read_text())
EXAMPLES = {name: own["example"] for name, own in GUIDE["operations"].items()}
LONG = {"trial": "trial.toml", "trials": 16_000_000}


class Services(BaseHTTPRequestHandler):
    """ClinicalTrials.gov, openFDA and PubMed, each with nothing to give."""

    def do_GET(self):
        body = {
            "dataTimestamp": "2025-01-01T09:00:00",
            "studies": [],
            "meta": {"results": {"total": 0}},
            "results": [],
            "esearchresult": {"count": "0", "idlist": []},
        }
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


class Root:
    """A folder to serve, with an environment that leads to no other host."""

    def __init__(self, path, services):
        self.path = path
        urls = {f"EQUIPOISE_{own}_URL": services for own in ["CTGOV", "OPENFDA", "PUBMED"]}
        self.environment = {"HOME": str(path.parent / "home"), "PATH": "/usr/bin:/bin", **urls}

    def run(self, *words, **variables):
        store = {"EQUIPOISE_STORE": str(self.path / ".equipoise/store.sqlite")}
        return subprocess.run(
            [PROGRAM, *words],
            cwd=self.path,
            env=self.environment | store | variables,
            capture_output=True,
            text=True,
            check=False,
        )

    def json(self, *words):
        done = self.run(*words, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    @contextlib.contextmanager
    def serving(self, *words, **variables):
        command = [PROGRAM, *(words or ["serve"]), "--root", self.path, "--port", "0"]
        environment = self.environment | variables
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as own:
            try:
                yield Server(own.stderr.readline().split("/")[2])
            finally:
                own.kill()


class Server:
    def __init__(self, address):
        self.address = address
        self.url = f"http://{address}"

    def send(self, method, path, body=None, **headers):
        """The status and the JSON of the reply."""
        with contextlib.closing(http.client.HTTPConnection(self.address)) as connection:
            text = body if isinstance(body, str | None) else json.dumps(body)
            connection.request(
                method, path, text, {k.replace("_", "-"): v for k, v in headers.items()}
            )
            reply = connection.getresponse()
            return reply.status, json.loads(reply.read() or "null")

    def call(self, name, request, query=""):
        return self.send("POST", f"/v1/operations/{name}{query}", request)


def extract(count, treatments):
    draw = random.Random(count)
    rows = ["TREATMENT,AGE,BMI,HX_HTN,HX_DM2,HX_CKD,DAYS,STATUS,SERIOUS"]
    for _ in range(count):
        given = draw.choice(treatments)
        has_event = draw.random() < (0.2 if given == "Drug A" else 0.4)
        ending = draw.choice(["400,Censored"] * 9 + ["200,Other death"])
        ending = f"{draw.randint(1, 364)},Event" if has_event else ending
        flags = ",".join(draw.choice("01") for _ in range(3))
        serious = int(draw.random() < 0.05)
        rows.append(
            f"{given},{draw.randint(40, 80)},{draw.randint(20, 35)},{flags},{ending},{serious}"
        )
    return "\n".join(rows)


def record(number):
    return {
        "nct_id": f"NCT{number:08}",
        "snapshot": "2022-02",
        "title": "A study",
        "phase": "Phase 2",
        "study_type": "Interventional",
        "conditions": ["Gout" if number % 2 else "Asthma"],
        "criteria": "Adults",
        "first_submitted": f"{1900 + number // 12}-{1 + number % 12:02}-01",
        "post_hoc": {"status": "Completed" if number % 3 else "Terminated"},
    }


@pytest.fixture(scope="session")
def services():
    with ThreadingHTTPServer(("127.0.0.1", 0), Services) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def root(tmp_path_factory, services):
    """It holds each file that the guide's examples name."""
    own = Root(tmp_path_factory.mktemp("outer") / "root", services)
    (own.path / "papers").mkdir(parents=True)
    copies = {
        "simulated-trial.csv": "patients.csv",
        "simulated-figure.pdf": "figure.pdf",
        "invented-protocol.md": "protocol.md",
        "invented-paper.xml": "papers/paper.xml",
    }
    for example, name in copies.items():
        shutil.copy(PROJECT / "examples" / example, own.path / name)
    texts = {
        "trial.toml": own.run("init", "survival").stdout,
        "evidence.toml": own.run("init", "evidence").stdout,
        "programme.toml": own.run("init", "programme").stdout,
        "extract.csv": extract(2000, ["Standard care", "Drug A", "Drug B", "Drug C"]),
        "phase1.csv": extract(400, ["Standard care", "Drug A"]),
        "records.jsonl": "\n".join(json.dumps(record(number)) for number in range(1, 1201)),
    }
    texts["programme.toml"] = texts["programme.toml"].replace('"9%"', '"9%"\nassumed_risk = "40%"')
    for name, text in texts.items():
        (own.path / name).write_text(text)
    own.json("bench", "generate", "analysis", "--tasks", "2", "--seed", "1", "--out", "scored")
    own.json("bench", "run", "scored", "--agent", "builtin")
    own.json("simulate", "trial.toml", "--trials", "100", "--shard", "1/1", "--out", "shards")
    return own


@pytest.fixture(scope="module")
def server(root):
    with root.serving() as own:
        yield own
