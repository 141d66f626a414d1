"""A teacher leads a class, and students vote on phones."""

import csv
import re
from urllib.parse import urlsplit

from support.harness import ROOT, running_app
from support.lessons import ALWAYS, COIN, PHONE, expect, saved_by, start_class, strip_of, vote


def test_a_class_votes_sees_the_tally_the_run_and_who_was_right(plain_tab):
    teacher = plain_tab("lessons")
    code = start_class(teacher)
    assert teacher.page.locator(".st-key-question img").evaluate("qr => qr.src.length") > 300
    scanned, typed = plain_tab(f"join?code={code}", **PHONE), plain_tab("join", **PHONE)
    expect(scanned.page.locator("main")).to_contain_text("You have joined")
    for text, reply in (("12", "No class has this code"), (f"{code[:3]} {code[3:]}", "joined")):
        typed.page.get_by_label("Class code").fill(text)
        typed.button("Join").click()
        expect(typed.page.locator("main")).to_contain_text(reply)

    teacher.button("Start (10 min)").first.click()
    vote(scanned, ALWAYS), vote(scanned, COIN), vote(typed, ALWAYS)
    scanned.page.reload()
    expect(scanned.page.locator("[aria-pressed=true]")).to_have_text(COIN)
    late = plain_tab(f"join?code={code}", locale="ko-KR", **PHONE)
    vote(late, "동전 던지기처럼 절반만 맞힙니다.")
    assert late.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert {urlsplit(url).path for url in late.requests} == {"/join", "/_gatelab/class"}
    expect(teacher.page.locator(".answered")).to_have_text("Answered: 3")
    assert teacher.page.locator(".tally").count() == 0

    student = plain_tab(teacher.page.url)  # the teacher's address gives no power
    expect(student.button(COIN)).to_be_visible()
    assert "Show the tally" not in student.text()

    teacher.button("Show the tally").click()
    for screen in (teacher, typed):
        expect(screen.page.locator(".tally b")).to_have_text(["1 (33%)", "0 (0%)", "2 (67%)"])
    teacher.button("Go to the run").click()
    expect(typed.page.locator("main")).to_contain_text("Watch the run")
    teacher.settle().train()
    expect(teacher.button("Show who was right")).to_be_visible()
    assert "✓" not in strip_of(teacher).inner_text() + scanned.page.inner_text("main")
    teacher.button("Show who was right").click()
    expect(strip_of(teacher)).to_contain_text("2 of 3 were right.")
    expect(scanned.page.locator("main")).to_contain_text("As you predicted")
    expect(typed.page.locator("main")).to_contain_text("The run says otherwise")

    teacher.button("Next question").click()
    vote(typed, "Far higher.")
    teacher.button("All lessons").click()
    teacher.button("End the class").click()
    expect(typed.page.locator("main")).to_contain_text("The class has ended")
    tallies = saved_by(teacher, teacher.page.get_by_role("button", name=f"Class {code}"))
    rows = csv.DictReader(tallies.path().read_text("utf-8-sig").splitlines())
    assert [row["votes"] + row["right"] for row in rows] == ["10", "00", "21", "0", "1"]


def test_a_class_on_a_teachers_own_lesson_outlives_its_server(plain_tab, tmp_path):
    guide = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    (tmp_path / "mine.toml").write_text(re.search(r"```toml\n(.*?)```", guide, re.S)[1], "utf-8")
    options = {"base": "/lab", "env": {"GATELAB_LESSONS": str(tmp_path)}}
    with running_app("--base-path", "lab", **options) as app:
        teacher = plain_tab("lessons", on=app)
        code = start_class(teacher)
        assert f"{app.url}/join" in teacher.text()
        before, during = (plain_tab(f"join?code={code}", on=app, **PHONE) for _phone in "12")
        teacher.page.locator(".st-key-start-mine button").click()
        vote(before, "Yes.")
        expect(during.button("No.")).to_be_visible()
        app.process.kill()
    during.button("No.").click()
    expect(during.page.locator("#offline")).to_be_visible()
    with running_app("--base-path", "lab", port=urlsplit(app.url).port, **options):
        expect(during.page.locator("[aria-pressed=true]")).to_have_text("No.")
        expect(teacher.page.locator(".answered")).to_have_text("Answered: 2")
        teacher.button("Show the tally").click()
        teacher.button("Go to the run").click()
        teacher.settle().train().button("Show who was right").click()
        expect(before.page.locator("main")).to_contain_text("As you predicted: Yes.")
        for tab in (teacher, before, during):
            tab.page.goto("about:blank")
