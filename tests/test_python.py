"""The Python package, as it is installed from its wheel."""

import inspect
import os
import pickle
import runpy
import signal
import subprocess
import sys
import threading
from pathlib import Path

import equipoise
import nbclient
import nbformat
import numpy
import pandas
import polars
import pytest
from conftest import EXAMPLES, PROJECT

ROLES = {key: own for key, own in EXAMPLES["analyze"].items() if key != "data"}
TRIAL = equipoise.init("survival").text


def test_every_operation_is_a_documented_function_with_its_stub():
    for name in [*EXAMPLES, "bench_run"]:
        function = getattr(equipoise, name)
        assert all(f"{own}:" in function.__doc__ for own in inspect.signature(function).parameters)
    expected = runpy.run_path(PROJECT / "tests/stubs.py")["text"]()
    stubs = Path(equipoise.__file__).with_suffix(".pyi").read_text()
    assert stubs == expected, "Run tests/stubs.py > python/equipoise/__init__.pyi"


def test_a_call_gives_the_command_lines_result_and_its_files(root, tmp_path):
    result = equipoise.monitor(
        root.path / "trial.toml", events=numpy.array([175]), z=(1.9,), out=tmp_path
    )
    assert result == root.json("monitor", "trial.toml", "--events", "175", "--z", "1.9")
    assert (tmp_path / "report.html").read_bytes() == result.outputs["report.html"]
    assert "<iframe" in result._repr_html_() and "<html" not in result._repr_html_()


@pytest.mark.parametrize("library", [pandas, polars])
def test_frames_go_in_and_come_out(root, library):
    frame = library.read_csv(root.path / "patients.csv")
    kinds = {
        pandas: lambda: frame.astype({"arm": "category", "died": bool}),
        polars: lambda: frame.cast({"arm": polars.Categorical}),
    }
    expected = equipoise.analyze(root.path / "patients.csv", **ROLES)
    for own in [frame, kinds[library]()]:
        assert equipoise.analyze(own, **ROLES).primary["estimate"] == expected.primary["estimate"]
    for result in [
        expected,
        equipoise.design(TRIAL, trials=1000),
        equipoise.evidence_digitize(root.path / "figure.pdf"),
    ]:
        tables = [result.table(own, library.__name__) for own in result.table_names]
        assert tables and all(isinstance(own, library.DataFrame) and len(own) for own in tables)
    assert len(result.table("patients.csv", library.__name__)) == len(frame)


@pytest.mark.parametrize(
    ("arguments", "kind", "words"),
    [
        ({"trails": 5}, TypeError, "Did you mean `trials`"),
        ({"trials": "many"}, equipoise.InputError, "trials"),
        ({"trials": 0}, equipoise.InputError, "`trials`"),
        ({"seed": float("nan")}, equipoise.InputError, "seed: nan"),
        ({"threads": 0}, equipoise.InputError, "threads"),
        ({"trial": object()}, equipoise.InputError, "trial: .* Give a path"),
        ({"trial": TRIAL.replace("power", "pwer")}, equipoise.InputError, "line .*`power`"),
    ],
)
def test_a_mistake_names_itself(arguments, kind, words):
    with pytest.raises(kind, match=words):
        equipoise.design(**{"trial": TRIAL} | arguments)


def test_a_frame_as_people_have_it_gives_the_plain_ones_result(root):
    plain = pandas.read_csv(root.path / "patients.csv").assign(
        arm=lambda own: 1 * (own.arm != "Placebo")
    )
    plain = plain.assign(days=(30 * plain.months).round())[plain.age > 55]
    roles = {"arm": "arm", "control": 0, "time": "days", "event": "died", "covariates": "age"}
    timed = plain.assign(days=pandas.to_timedelta(plain.days, unit="D"))
    messy = pandas.concat([timed, timed.head(9)]).set_index("patient")
    messy = messy.assign(
        band=pandas.cut(messy.age, 3), mixed=[1 if own else "a" for own in messy.died]
    )
    expected = equipoise.analyze(plain, **roles)
    for own in [messy, polars.from_pandas(timed)]:
        result = equipoise.analyze(own, **roles)
        assert (result.arms, result.primary) == (expected.arms, expected.primary)


def test_durations_and_categories_keep_their_meaning(root):
    plain = pandas.read_csv(root.path / "patients.csv").assign(region=lambda own: own.age % 4)
    roles = {"arm": "arm", "control": "Placebo", "time": "months", "event": "died"}
    roles |= {"estimand": "rmst-difference", "horizon": "12 months"}
    expected = equipoise.analyze(plain, **roles).primary["estimate"] * 30.4375
    timed = plain.assign(months=pandas.to_timedelta(plain.months * 30.4375, unit="D"))
    for own in [timed, polars.from_pandas(timed)]:
        assert equipoise.analyze(own, **roles).primary["estimate"] == pytest.approx(expected)
    with pytest.raises(equipoise.InputError, match="counted in days"):
        equipoise.analyze(timed, **roles, time_unit="months")

    roles = {"arm": "arm", "control": "Placebo", "outcome": "age", "covariates": "region"}
    labelled = equipoise.analyze(plain.astype({"region": "category", "died": "category"}), **roles)
    assert labelled.primary == equipoise.analyze(plain, **roles, categorical="region").primary
    assert labelled.primary != equipoise.analyze(plain, **roles).primary


def test_shards_are_merged_and_a_result_survives_pickling(tmp_path):
    for part in "12":
        equipoise.simulate(TRIAL, trials=1e2, shard=f"{part}/2", out=tmp_path)
    copy = pickle.loads(pickle.dumps(equipoise.merge(tmp_path)))
    assert copy == equipoise.simulate(TRIAL, trials=100) and "report.html" in copy.save(tmp_path)


def test_long_work_leaves_python_free_and_stops_on_ctrl_c():
    # A shell starts a background job with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread can run only if the call has let go of the interpreter.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        equipoise.simulate(TRIAL, trials=300_000_000)


def test_the_wheel_installs_the_command(tmp_path):
    program = Path(sys.executable).with_name("equipoise")
    runs = [["examples", "--out", "."], ["design", "gefitinib.toml"], ["design", "absent.toml"]]
    assert [
        subprocess.run([program, *own], cwd=tmp_path, check=False).returncode for own in runs
    ] == [0, 0, 2]


def test_the_notebook_goes_from_curves_to_a_sized_trial(tmp_path):
    notebook = nbformat.read(PROJECT / "examples/curves-to-trial.ipynb", 4)
    check = "assert abs(design.endpoints[0]['simulated_power'] - 0.9) < 0.02"
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    nbclient.execute(notebook, cwd=str(tmp_path))
    assert "<iframe" in notebook.cells[-3].outputs[0].data["text/html"]


def test_what_the_first_release_exported_is_still_there():
    errors = {"EquipoiseError", "InputError", "ClusterError"}
    assert errors | {"Result", "__version__"} <= set(dir(equipoise))
    members = {"warnings", "lines", "outputs", "table_names", "table", "save"}
    assert members <= set(dir(equipoise.Result))
    assert equipoise.verify(kinds=["simon"]).failed == 0
