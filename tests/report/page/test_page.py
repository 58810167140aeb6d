"""The page in Chromium, with the network off. Any console error or request fails the test."""

import json
import re
from pathlib import Path

import pytest

from benchmarks.scripted_agents import write_answers
from peakbench.compare.comparison import Comparison
from peakbench.compare.sources import Sources
from peakbench.evaluation.prompt_set import PromptSet
from peakbench.evaluation.rows import ScheduleRow
from peakbench.evaluation.runner import Runner
from peakbench.evaluation.settings import STUDY_SETTINGS, choose_settings
from peakbench.live.store import LiveRun
from peakbench.live.trial import Audit, Finding, Trial, TrialKey
from peakbench.report.page import render
from peakbench.report.studies import all_studies
from peakbench.report.trace_summary import TraceSummary
from peakbench.traces import Call, Load, Overflow, TraceWriter
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.suite import load_suite
from tests.compare.stored_runs import store_run
from tests.episodes.playing import TWO_REPORTS
from tests.importers.record_samples import RECORDINGS, imported, prompt, reply, result, transcript, use
from tests.report.conftest import HOSTILE, HOSTILE_AGENT, HOSTILE_STEP
from tests.report.runs import answered, patchy, summary_of, write_pairs
from tests.report.synthetic import write_suite
from tests.support import need_program, peakbench

playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
expect = playwright.expect


pytestmark = pytest.mark.slow
LAYOUT_FAULTS = (Path(__file__).parent / "layout_faults.js").read_text(encoding="utf-8")
LONG_TOOL = "optimise_minimum_variance_weights"
CAPACITY = Capacity.parse("memory_mb=300,quotes=1/3s")


@pytest.fixture(scope="module")
def browser():
    program = need_program("chromium")
    expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=program) as started:
        yield started.new_context(offline=True)


@pytest.fixture
def visit(browser):
    """A function that opens a page in a new tab."""
    faults = []

    def opened(file, link="", width=1280):
        tab = browser.new_page()
        tab.set_viewport_size({"width": width, "height": 800})
        tab.set_default_timeout(120_000)
        tab.on("console", lambda message: faults.append(message.text))
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("request", lambda request: request.url.startswith(file.as_uri()) or faults.append(request.url))
        tab.goto(f"{file.as_uri()}#{link}")
        return tab

    yield opened
    for tab in browser.pages:
        tab.close()
    assert faults == []


def write_page(file, *runs, traces=(), live=None):
    summary = summary_of(*runs) if runs else None
    comparison = live and Comparison.of(Sources.find([live]))
    page = render(
        summary, all_studies(summary) if runs else [], list(map(TraceSummary.read, traces)), comparison
    )
    file.write_text(page, encoding="utf-8")
    return file


def write_trace(path, tool=LONG_TOOL):
    """Two calls break the quota and overload memory. A third waits for memory, and is killed."""
    with TraceWriter(path, "gate", CAPACITY) as writer:
        writer.write(Call("1", "portfolio", tool, 0, 0, 0.2, 1, "ok", expected={"quotes": 1}))
        writer.write(Call("2", "markets", "quote", 0.5, 0.5, 0.5, 1, "ok", expected={"quotes": 1}))
        writer.write(Call("3", "files", "read", 0.5, 1, 1, 2, "killed", waited_for="memory_mb"))
        writer.write(Overflow(0.5, "2", "quotes", 2, 1))
        for tenth in range(1, 21):
            writer.write(Load(tenth / 10, {"memory_mb": 450 if 5 < tenth <= 10 else 100}))
        writer.finish()
    return path


def add_trial(live, trace, task, scripted=False):
    audit = Audit(findings=[Finding(kind="overload", detail="over", call="2", at_s=0.5)])
    slot = TrialKey(task=task, model="scripted" if scripted else "m", harness="h")
    trial = Trial(slot=slot, scripted=scripted, passed=False, seconds=4, capacity=CAPACITY, audit=audit)
    LiveRun(live).add(trial, trace.read_text(), "")


@pytest.fixture(scope="module")
def page(studied):
    return write_page(studied.parent / "page.html", studied)


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    """A run of larger workflows, in which one agent was cut short."""
    folder = tmp_path_factory.mktemp("varied")
    suite = load_suite(write_suite(folder / "suite", (2, 2, 1)))
    prompts = PromptSet.set_for(suite, choose_settings(STUDY_SETTINGS))
    answers = write_answers(prompts, folder, 3)
    answers[2].write_text("".join(answers[2].read_text().splitlines(keepends=True)[:30]))
    return Runner(prompts, answers=answers, out=folder / "run", time_limit_s=0).run().folder


@pytest.fixture(scope="module")
def whole(varied):
    """A page with every view."""
    folder = varied.parent
    traces = [write_trace(folder / f"{name}.trace.jsonl") for name in ("first", "second")]
    live = store_run(folder / "live")
    add_trial(live, traces[0], "quota", scripted=True)
    return write_page(folder / "page.html", varied, traces=traces, live=live)


def go(tab, link):
    """Follow a link, and return once its view has been drawn."""
    tab.evaluate(
        """(link) => new Promise((done) => {
          const before = location.hash;
          addEventListener("hashchange", () => done(), { once: true });
          location.hash = link;
          if (location.hash === before) done();
        })""",
        link,
    )


def link_of(tab):
    return tab.evaluate("location.hash.slice(1)")


def column(tab, number):
    return tab.locator(f".list:visible td:nth-child({number})").all_text_contents()


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
def test_every_view_has_its_own_title_and_hides_nothing(visit, whole, width, scheme):
    tab = visit(whole, width=width)
    tab.emulate_media(color_scheme=scheme)
    links = tab.locator("nav a").evaluate_all("links => links.map(link => link.hash)")
    assert len(links) == 7 + 12 + 2
    go(tab, "trials")
    trials = tab.locator(".list:visible td a").evaluate_all("links => links.map(link => link.hash)")
    titles = {}
    for link in [*links, *trials, "#cases?id=hard-004", "#cases?id=hard-004&agent=chain"]:
        go(tab, link)
        expect(tab.locator("h1:visible")).to_have_count(1)
        assert tab.evaluate(LAYOUT_FAULTS) == [], link
        drawings = tab.locator("svg[role=img]:visible").count()
        assert drawings == tab.locator("figure:visible").count(), link
        assert drawings or "?" not in link, link
        titles[link] = tab.title()
    same_view_twice = 3  # Studies and Traces open on their first entry, and both traces may share a title.
    assert len(set(titles.values())) >= len(titles) - same_view_twice
    assert titles["#cases"].startswith("Cases · PeakBench report")
    background = tab.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (int(background[4:].split(",")[0]) < 64) == (scheme == "dark")


def test_a_table_sorts_by_keyboard_and_stays_sorted_after_a_reload(visit, page):
    tab = visit(page)
    heading = tab.locator("#table-scheduling th", has_text="Latency (s)")
    for order in ("descending", "ascending"):
        heading.locator("button").press("Enter")
        for _ in range(2):
            expect(heading).to_have_attribute("aria-sort", order)
            times = list(map(float, tab.locator("#table-scheduling td:nth-child(6)").all_text_contents()))
            assert times == sorted(times, reverse=order == "descending") and len(set(times)) > 1
            tab.reload()


def test_back_and_reload_keep_a_lists_filter_sort_and_place(visit, page):
    tab = visit(page, "cases", width=390)
    tab.select_option("[name=agent]", "patchy")
    tab.get_by_role("button", name="Latency (s)").click()
    tab.get_by_role("button", name="Show more").click()
    times = column(tab, 8)
    assert len(times) == 100 and times == sorted(times, reverse=True) and len(set(times)) > 1
    opened = tab.locator("td a").nth(70)
    opened.scroll_into_view_if_needed()
    place = tab.evaluate("scrollY")
    opened.click()
    expect(tab.get_by_role("link", name="Next")).to_be_visible()
    assert tab.evaluate("scrollY") == 0 < place
    tab.reload()
    expect(tab.get_by_role("link", name="Back to the list")).to_have_attribute("href", re.compile("patchy"))
    for action in (tab.go_back, tab.reload):
        action()
        expect(tab.locator("[name=agent]")).to_have_value("patchy")
        expect(opened).to_be_in_viewport()
        assert (column(tab, 8), tab.evaluate("scrollY")) == (times, place)


def test_the_filter_of_outcomes_finds_plans_and_schedules_alike(visit, page, studied):
    rows = next(agent.rows for agent in summary_of(studied).results.agents if agent.name == "patchy")
    missed = sum(bool((row.plan_row if isinstance(row, ScheduleRow) else row).faults.missed) for row in rows)
    tab = visit(page, "cases?agent=patchy&outcome=missed")
    expect(tab.get_by_role("status")).to_have_text(f"Showing 50 of {missed}")


def test_filters_lead_by_keyboard_to_a_case_with_a_link_of_its_own(visit, page):
    tab = visit(page, "cases")
    chosen = {"agent": "patchy", "setting": "rasc", "tier": "easy", "machine": "given", "verdict": "both"}
    for name, value in chosen.items():
        tab.select_option(f"[name={name}]", value)
    expect(tab.get_by_role("status")).to_have_text("Showing 5 of 5")
    expect(visit(page, link_of(tab)).get_by_role("status")).to_have_text("Showing 5 of 5")
    first = tab.locator("td a").first
    first.press("Enter")
    expect(tab.locator("article:visible")).to_be_focused()
    case = visit(page, link_of(tab)).locator("article:visible")
    expect(case).to_contain_text("Missed: c needs b, so the run would break.")
    expect(case.locator(".graph .edge.missed")).to_have_count(1)
    expect(case.locator("h3")).to_have_text(["patchy: ends at 2 s", "The optimum: ends at 3 s"])
    expect(case.locator(".drawing > svg .excess")).to_have_count(1)
    expect(case.locator(".pair .drawing")).to_contain_text(
        ["CPU (cores): peak 2, over the limit of 1", "within"]
    )
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    expect(first).to_be_focused()
    for link, noun in {"cases?id=absent": "case", "studies?study=absent": "study"}.items():
        go(tab, link)
        expect(tab.locator("h1:visible")).to_have_text(f"This report has no such {noun}.")


def test_the_page_agrees_with_the_replay_and_shows_what_was_said(visit, varied, whole):
    results, tab = summary_of(varied).results, visit(whole)
    rows = [row for row in results.agents[1].rows if isinstance(row, ScheduleRow) and row.setting == "rasc"]
    for row in rows:
        go(tab, f"cases?agent={row.agent}&setting=rasc&id={row.workflow.id}&machine={row.case.machine}")
        section = tab.locator("#case-schedule")
        assert section.locator("h3").first.text_content().endswith(f" {row.score.latency_s:g} s")
        assert bool(section.locator("figure").first.locator(".excess").count()) == bool(row.score.cva)
        said = [*(message["content"] for message in results.prompt(row)), row.reply.text]
        assert section.locator("pre").all_text_contents() == said
    assert len(rows) == 15


def test_a_rule_and_a_python_agent_show_their_question_and_answer(visit, pairs, tmp_path):
    (tmp_path / "mine.py").write_text("def schedule(question):\n    return {'b': 1}\n")
    agents = [word for name in (tmp_path / "mine.py", "independent", "serial") for word in ("--agent", name)]
    peakbench("run", pairs, *agents, "--limit", "1", "--capacity", "cpu=1", "--out", tmp_path / "run")
    tab = visit(write_page(tmp_path / "page.html", tmp_path / "run"))
    expected = {
        "setting=rasc": ["The scheduling question", '"capacity": {"cpu": 1}', '{"delays": {"b": 1}}'],
        "agent=independent": ["The planning question", '{"id": "c"}', "The rule's planaNeeds nothing."],
        "agent=serial": [
            "The capacityCPU (cores): 1.",
            "The rule's schedule",
            "Starts 1 s after it is ready.",
        ],
    }
    for link, texts in expected.items():
        go(tab, f"cases?id=w00&{link}")
        for text in texts:
            assert text in tab.locator("article:visible").text_content()


def test_users_text_stays_text(visit, hostile, tmp_path):
    trace = write_trace(tmp_path / "<i>&.trace.jsonl", HOSTILE)
    peakbench("report", hostile, store_run(tmp_path / "live", HOSTILE), trace, "--html", tmp_path / "a.html")
    tab = visit(tmp_path / "a.html")
    expect(tab.locator("h1:visible")).to_contain_text(HOSTILE_AGENT)
    go(tab, "cases")
    tab.select_option("[name=agent]", HOSTILE_AGENT)
    tab.locator("td a").first.click()
    expect(tab.locator("h1:visible")).to_have_text("@a&b=#c</script>")
    assert tab.locator(".task").text_content() == f"=1+1 {HOSTILE}"
    assert f"{HOSTILE}\r\n" in tab.locator("[data-role=assistant]").first.text_content()
    assert tab.locator("[data-role=assistant]").first.evaluate("pre => pre.textContent.includes('\\ud800')")
    assert HOSTILE_STEP in tab.locator(".node text").all_text_contents()
    expect(tab.locator(".graph .edge.invented")).to_have_count(1)
    go(tab, "trials")
    tab.locator("td a:visible").first.click()
    expect(tab.locator("h1:visible")).to_contain_text(HOSTILE)
    go(tab, tab.locator("[aria-label=Traces] .index a").get_attribute("href"))
    expect(tab.locator("article:visible td").first).to_have_text(HOSTILE)
    assert tab.locator("img, main i").count() == 0
    assert tab.evaluate("window.hacked") is None


def test_a_run_with_no_durations_or_no_replies_still_has_a_page(visit, pairs, tmp_path):
    untimed = write_pairs(tmp_path / "suite", 2, steps={"a": {}, "b": {}, "c": {"needs": ["a", "b"]}})
    plans = answered(untimed, tmp_path / "plans", {"one": patchy}, capacity=None)
    tab = visit(write_page(tmp_path / "plans.html", plans), "cases?id=w00")
    expect(tab.locator(".graph .node")).to_have_count(3)
    go(tab, "studies?study=noise")
    expect(tab.locator("article:visible")).to_contain_text("peakbench build")
    silent = answered(pairs, tmp_path / "silent", {"one": lambda *_: None})
    tab = visit(write_page(tmp_path / "silent.html", silent), "cases?id=w00&agent=one")
    expect(tab.locator("article:visible")).to_contain_text("The schedule is unscored")
    expect(tab.locator(".lede h1")).to_have_text("No case has been scored yet.")
    expect(tab.locator(".lede")).to_contain_text("one (plan) has 0 of 12. Most often, there is no reply.")


@pytest.mark.parametrize("view", ["trials?task=quota", "traces"])
def test_a_broken_quota_an_overload_and_a_wait_are_named_and_drawn(visit, whole, view):
    tab = visit(whole, view, width=390)
    if view != "traces":
        tab.locator("td a:visible").click()
    article = tab.locator("article:visible")
    expect(article.locator(".sentences")).to_contain_text("From 0.5 s to 3.2 s, quotes was over its quota")
    expect(article.locator(".sentences")).to_contain_text("From 0.5 s to 1 s, memory was over")
    expect(article.locator(".sentences")).to_contain_text("files/read waited for memory from 0.5 s to 1 s")
    expect(article.locator(".sentences")).to_contain_text("files/read was killed by the memory limit")
    expect(article.locator(".legend")).to_contain_text("waiting for memory")
    drawing = article.locator(".drawing > svg")
    for kind, count in {
        "call": 3,
        "excess": 2,
        "overloaded": 2,
        "profiled": 1,
        "wait": 1,
        "killed": 1,
    }.items():
        expect(drawing.locator(f".{kind}")).to_have_count(count)
    labels = "".join(drawing.locator("text").all_text_contents())
    assert f"portfolio/{LONG_TOOL}" in labels
    assert "The quota of quotes (units in 3 s): peak 2, over the limit of 1" in labels
    article.get_by_label("To second").fill("9000")
    article.get_by_label("From second").fill("8000")
    for _ in range(2):
        expect(drawing).to_contain_text("9,000 s")
        expect(drawing.locator(".call")).to_have_count(0)
        tab.reload()


def test_trials_are_listed_real_ones_first_and_link_to_their_twins(visit, whole):
    tab = visit(whole, "pairs")
    expect(tab.locator("h1:visible")).to_contain_text("No winner")
    expect(tab.locator("#chart-frontier-1 .mark:visible")).to_have_count(2)
    expect(tab.locator("#table-pairs-1 tbody tr")).to_have_count(3)
    tab.get_by_role("link", name="Trials").click()
    expect(tab.locator("td a:visible")).to_have_text([*["report"] * 4, "quota"])
    tab.get_by_role("button", name="Cost").click()
    assert column(tab, 7) == ["$2.00", "$1.00", "$0.75", "-", "-"]
    tab.select_option("[name=admission]", "with")
    tab.locator("td a:visible").click()
    for twin in ("without", "with"):
        tab.get_by_role("link", name=f"See the same trial {twin} admission").click()
        expect(tab).to_have_title(f"report, report, m, {twin} admission · Trials · PeakBench report: suite")
    go(tab, "trials?task=report&findings=overload")
    tab.locator("td a:visible").click()
    for kind, count in {"thinking": 2, "bar": 1, "flagged": 1, "excess": 1}.items():
        expect(tab.locator(f".drawing > svg:visible .{kind}")).to_have_count(count)


def test_links_open_the_same_trial_and_trace_in_a_report_that_has_gained_others(visit, tmp_path):
    live, trace = store_run(tmp_path / "live"), write_trace(tmp_path / "old.trace.jsonl")
    tab = visit(write_page(tmp_path / "page.html", traces=[trace], live=live), "trials")
    links = tab.locator("td a, .index a").evaluate_all("links => links.map(link => link.hash)")

    def shown():
        return [
            go(tab, link) or tab.locator("article:visible").text_content().split("Next")[-1] for link in links
        ]

    before = shown()
    add_trial(live, trace, "a first")
    write_page(tmp_path / "page.html", traces=[write_trace(tmp_path / "new", "other"), trace], live=live)
    tab.reload()
    assert shown() == before and len(set(before)) == 5
    go(tab, "trials?trial=3")
    expect(tab.locator("h1:visible")).to_have_text("This report has no such trial.")


def test_a_run_without_plans_has_no_empty_filter_or_column(visit, tmp_path):
    run = answered(write_pairs(tmp_path / "suite", 2), tmp_path / "run", {"patchy": patchy}, ["rasc"])
    tab = visit(write_page(tmp_path / "page.html", run), "cases")
    expect(tab.locator(".list:visible [name=outcome]")).to_have_count(1)
    expect(tab.locator(".list:visible [name=verdict]")).to_have_count(0)
    headings = set(tab.locator(".list:visible th").all_text_contents())
    assert "Schedule" in headings and not headings & {"Verdict", "Plan"}


@pytest.mark.parametrize("width", [390, 1280])
def test_imported_records_can_be_read_over_all_and_one_by_one(visit, tmp_path, width):
    entries = prompt(0, cwd=HOSTILE), reply(1, "m", use("t", HOSTILE), model=HOSTILE), result(9000, "t")
    imported(tmp_path / "out", RECORDINGS, transcript(tmp_path / "long.jsonl", *entries))
    page = write_page(tmp_path / "page.html", traces=sorted((tmp_path / "out").glob("*.jsonl")))
    tab = visit(page, width=width)
    expect(tab.locator("h1:visible")).to_contain_text("5 conversations made 16 requests and 14 tool calls")
    expect(tab.locator("svg[role=img]:visible")).to_contain_text("Tool calls running: peak 2")
    assert tab.evaluate(LAYOUT_FAULTS) == []
    tab.get_by_role("link", name="Conversations").click()
    tab.get_by_role("link", name="long").click()
    expect(tab.get_by_label("To hour")).to_have_value("2.5")
    expect(tab.locator("article:visible")).to_contain_text(HOSTILE)
    tab.get_by_role("link", name="Next").click()
    expect(tab.locator("svg[role=img]:visible")).to_contain_text("Bash: sleep")
    assert tab.evaluate(LAYOUT_FAULTS) == []


@pytest.mark.parametrize("width", [390, 1280])
def test_a_play_of_an_episode_is_drawn_beside_that_of_informed(visit, tmp_path, width):
    (tmp_path / "two.yaml").write_text(TWO_REPORTS.replace("convert", json.dumps(HOSTILE)))
    peakbench("episodes", "two.yaml", "--out", "run", cwd=tmp_path)
    peakbench("report", "run", "--html", "page.html", cwd=tmp_path)
    tab = visit(tmp_path / "page.html", width=width)
    expect(tab.locator("h1:visible")).to_contain_text("on 1 simulated episode")
    assert tab.evaluate(LAYOUT_FAULTS) == []
    go(tab, "plays?agent=asap")
    tab.locator("td a:visible").click()
    expect(tab.locator("figure h2:visible")).to_have_text(["asap, simulated", "informed, simulated"])
    expect(tab.locator("article:visible")).to_contain_text("was killed at 500 MB")
    expect(tab.locator("article:visible")).to_contain_text(HOSTILE)
    assert tab.evaluate(LAYOUT_FAULTS) == []
