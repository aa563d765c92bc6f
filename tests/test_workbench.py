"""Each page's main path, in Chromium. With SCREENSHOTS set, pictures are kept in that folder."""

import json
import os
import re
import shlex
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

HOSTILE = "<img src=x onerror=alert(1)>"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, server, request):
    """It fails at any error or dialog, any request to another host, and any sideways scroll."""
    own, faults = browser.new_page(base_url=server.url, viewport={"width": 1400, "height": 900}), []
    own.on("pageerror", faults.append)
    own.on("dialog", faults.append)
    own.on("request", lambda it: it.url.startswith((server.url, "data:")) or faults.append(it.url))
    yield own
    for width in [1400, 390]:
        own.set_viewport_size({"width": width, "height": 900})
        if folder := os.environ.get("SCREENSHOTS"):
            own.screenshot(path=f"{folder}/{request.node.name}-{width}.png", full_page=True)
        assert own.evaluate("document.documentElement.scrollWidth") <= width
    assert not any(frame.query_selector("img[src=x]") for frame in own.frames)
    own.close()
    assert not faults


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def figure(within, label):
    return (
        within.locator(".figures div")
        .filter(has_text=re.compile(f"{label}$"))
        .locator("strong")
        .first
    )


def press(page, name):
    page.get_by_role("button", name=name, exact=True).press("Enter")


def choose(page, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("input[type=file]:visible").set_input_files(file)


def repeated(root, within):
    """The result that was saved, after a check that the command which is shown gives it again."""
    expect(within.locator(".stale code")).to_have_count(0)
    words = shlex.split(within.locator("code").last.inner_text(timeout=60_000))[1:]
    saved = json.loads((root.path / words[-1] / "result.json").read_text())
    assert root.json(*words) == saved
    return saved


def test_design(page, root):
    page.goto("/#design")
    events = figure(card(page, "The design"), "Events")
    expect(events).to_have_text(
        str(round(root.json("design", "trial.toml")["endpoints"][0]["events"][-1]))
    )
    before = events.inner_text()
    press(page, "Keep as a scenario")
    page.get_by_label("Hazard ratio", exact=True).fill("0.65")
    expect(events).not_to_have_text(before)
    expect(card(page, "Scenarios")).to_contain_text("0.65")
    press(page, "Save the report")
    saved = repeated(root, card(page, "The report"))
    expect(events).to_have_text(str(round(saved["endpoints"][0]["events"][-1])))


def test_a_bad_trial_file_is_explained(page, root):
    page.goto("/#design")
    text = (root.path / "trial.toml").read_text()
    choose(page, HOSTILE, re.sub(r'(\[\[endpoint\]\]\s+name = ")', rf"\1{HOSTILE}", text))
    expect(card(page, "The design")).to_contain_text(HOSTILE)
    press(page, "Trial file")
    page.get_by_label("The trial file").fill(text.replace("hazard_ratio", "hazard_ration"))
    expect(page.get_by_role("alert")).to_contain_text("hazard_ratio`")


def test_evidence(page, root):
    page.goto("/#evidence")
    traced = card(page, "The traced curves")
    first = repeated(root, traced)["panels"][0]
    command = traced.locator("code")

    def changed(work):
        before = command.inner_text()
        work()
        expect(command).not_to_have_text(before)
        return repeated(root, traced)["panels"][0]

    def drag():
        box = page.get_by_role("slider", name="Time 36").bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 50)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] / 2 + 8, box["y"] + 50)
        page.mouse.up()

    def mend():
        page.get_by_label("Placebo at 36").fill("3")
        page.keyboard.press("Tab")

    assert changed(drag)["arms"][0]["median"] < first["arms"][0]["median"]
    assert changed(mend)["arms"][1]["at_risk"][-1]["n_risk"] == 3
    press(page, "Predict the new trial")
    patients = repeated(root, card(page, "The prediction"))["next_trial"]["patients"]
    press(page, "Open the sized trial in Design")
    expect(figure(card(page, "The design"), "Patients")).to_have_text(f"{patients:,}")
    page.get_by_role("link", name="Evidence", exact=True).click()


def test_dose(page, root):
    page.goto("/#dose")
    running = card(page, "3. Run the trial")
    expect(figure(card(page, "The choice"), "choice")).to_have_text("BOIN")
    # BOIN stays at one toxicity in three, and comes down at two (Liu and Yuan, 2015).
    expect(figure(running, "Next dose")).to_have_text("2")
    press(page, "Cohort 2, patient 1: No DLT")
    expect(figure(running, "Next dose")).to_have_text("1")
    press(page, "Add a cohort")
    press(page, "Save the advice")
    assert repeated(root, running)["doses"][0]["patients"] == 6
    press(page, "Simulate them")
    compared = card(page, "2. Compare designs")
    repeated(root, compared)
    expect(compared.frame_locator("iframe").locator("body")).to_contain_text("Keyboard")


def test_analyse(page, root):
    page.goto("/#analyse")
    assert repeated(root, card(page, "The analysis"))["primary"]["estimate"] is not None


def test_hostile_names_in_a_table_stay_text(page, root):
    page.goto("/#analyse")
    expect(page.locator("code")).to_be_visible()
    text = (root.path / "patients.csv").read_text()
    choose(
        page, f"{HOSTILE}.csv", text.replace("Zorbinib", HOSTILE).replace("months", f"t{HOSTILE}")
    )
    expect(page.get_by_label("Arm", exact=True)).to_have_value("")
    for label, value in {
        "Arm": "arm",
        "Control arm": "Placebo",
        "Time": f"t{HOSTILE}",
        "Event": "died",
    }.items():
        page.get_by_label(label, exact=True).select_option(value)
    press(page, "Analyse")
    repeated(root, card(page, "The analysis"))
    expect(page.frame_locator("iframe").locator("body")).to_contain_text(HOSTILE)


def test_review(page, root):
    page.goto("/#review")
    assert repeated(root, card(page, "The protocol"))["findings"]
    edits = card(page, "Redesign")
    edits.get_by_label("Reject edit 1", exact=True).press("Space")
    reasons = edits.locator("article h3").all_inner_texts()
    press(page, "Apply the accepted edits")
    made = [own["reason"] for own in repeated(root, edits)["edits"]]
    assert made and made == [own.split(". ", 1)[1] for own in reasons[1:]]


def test_hostile_words_in_a_protocol_stay_text(page, root):
    page.goto("/#review")
    title, rest = (root.path / "protocol.md").read_text().split("\n", 1)
    choose(page, f"{HOSTILE}.txt", f"{title} {HOSTILE}\n{rest}")
    expect(card(page, "The protocol").locator("h3").first).to_contain_text(HOSTILE)
