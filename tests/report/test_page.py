"""The page in Chromium, with the network off. Any console error or request fails the test."""

import pytest

from benchmarks.scripted_agents import write_answers
from peakbench.evaluation.prompt_set import PromptSet
from peakbench.evaluation.rows import ScheduleRow
from peakbench.evaluation.runner import Runner
from peakbench.evaluation.settings import STUDY_SETTINGS, choose_settings
from peakbench.report.page import render
from peakbench.report.studies import all_studies
from peakbench.workflow.suite import load_suite
from tests.compare.stored_runs import store_run
from tests.report.conftest import HOSTILE, HOSTILE_AGENT, HOSTILE_STEP
from tests.report.runs import answered, patchy, summary_of, write_pairs
from tests.report.synthetic import write_suite
from tests.report.test_traces import write_traces
from tests.support import need_program, peakbench

playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
expect = playwright.expect


@pytest.fixture(scope="module")
def browser():
    program = need_program("chromium")
    expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=program) as started:
        yield started


@pytest.fixture
def visit(browser):
    faults, contexts = [], []

    def opened(file, link="", width=1200, **options):
        contexts.append(
            browser.new_context(offline=True, viewport={"width": width, "height": 800}, **options)
        )
        tab = contexts[-1].new_page()
        tab.set_default_timeout(120_000)
        tab.on("console", lambda message: faults.append(message.text))
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("request", lambda request: request.url.startswith(file.as_uri()) or faults.append(request.url))
        tab.goto(f"{file.as_uri()}#{link}")
        return tab

    yield opened
    for context in contexts:
        context.close()
    assert faults == []


def page_of(run):
    summary = summary_of(run)
    (run / "page.html").write_text(render(summary, all_studies(summary)), encoding="utf-8")
    return run / "page.html"


@pytest.fixture(scope="module")
def page(studied):
    return page_of(studied)


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    folder = tmp_path_factory.mktemp("varied")
    exam = PromptSet.set_for(
        load_suite(write_suite(folder / "suite", (2, 2, 1))), choose_settings(STUDY_SETTINGS)
    )
    return (
        Runner(exam, answers=write_answers(exam, folder, 2), out=folder / "run", time_limit_s=0).run().folder
    )


def go(tab, link):
    """Returns once the view has been drawn."""
    tab.evaluate(
        """async (link) => {
          location.hash = link;
          for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
        }""",
        link,
    )


@pytest.mark.parametrize(("width", "scheme"), [(1200, "light"), (360, "dark")])
def test_every_view_is_drawn_and_fits_the_screen(visit, varied, width, scheme):
    tab = visit(page_of(varied), width=width, color_scheme=scheme)
    links = tab.locator("nav a").evaluate_all("links => links.map(link => link.hash)")
    assert len(links) == 16
    for link in [*links, "#cases?id=hard-004"]:
        go(tab, link)
        expect(tab.locator("h1:visible")).to_have_count(1)
        expect(tab.locator(".drawing:visible > svg")).to_have_count(
            tab.locator("figure:visible .drawing").count()
        )
        assert tab.evaluate("document.documentElement.scrollWidth") <= width, link
    assert "NaN" not in tab.locator("main").inner_html()
    background = tab.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (int(background[4:].split(",")[0]) < 64) == (scheme == "dark")


def test_the_leaderboard_sorts_by_keyboard(visit, page):
    tab = visit(page)
    heading = tab.locator("#table-scheduling th", has_text="Latency s")
    for order in ("descending", "ascending"):
        heading.locator("button").press("Enter")
        expect(heading).to_have_attribute("aria-sort", order)
        column = list(map(float, tab.locator("#table-scheduling td:nth-child(6)").all_text_contents()))
        assert column == sorted(column, reverse=order == "descending")
        assert len(set(column)) > 1


def test_filters_lead_by_keyboard_to_a_case_with_a_link_of_its_own(visit, page):
    tab = visit(page, "cases")
    chosen = {"agent": "patchy", "setting": "rasc", "tier": "easy", "machine": "given", "verdict": "both"}
    for name, value in chosen.items():
        tab.select_option(f"[name={name}]", value)
    expect(tab.get_by_role("status")).to_have_text("Showing 5 of 5")
    expect(visit(page, tab.url.partition("#")[2]).get_by_role("status")).to_have_text("Showing 5 of 5")
    first = tab.locator(".cases tbody a").first
    first.press("Enter")
    expect(tab.locator("#case")).to_be_focused()
    case = visit(page, tab.url.partition("#")[2]).locator("#case")
    expect(case).to_contain_text("Missed: c needs b, so the run would break.")
    expect(case.locator(".graph .edge.missed")).to_have_count(1)
    expect(case.locator("h3")).to_have_text(["patchy: ends at 2 s", "The optimum: ends at 3 s"])
    expect(case.locator(".drawing .excess")).to_have_count(1)
    expect(case.locator(".drawing")).to_contain_text(["peak 2 exceeds 1", "peak 1 of 1"])
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    expect(first).to_be_focused()
    go(tab, "cases?id=absent")
    expect(tab.locator("h1:visible")).to_have_text("This report has no such case.")


def test_the_page_agrees_with_the_replay_and_shows_what_was_said(visit, varied):
    results, tab = summary_of(varied).results, visit(page_of(varied))
    rows = [row for row in results.agents[1].rows if isinstance(row, ScheduleRow) and row.setting == "rasc"]
    for row in rows:
        go(tab, f"cases?agent={row.agent}&setting=rasc&id={row.workflow.id}&machine={row.case.machine}")
        section = tab.locator("#case-schedule")
        assert section.locator("h3").first.text_content().endswith(f" {row.score.latency_s:g} s")
        assert bool(section.locator("figure").first.locator(".excess").count()) == bool(row.score.cva)
        said = [*(message["content"] for message in results.prompt(row)), row.reply.text]
        assert section.locator("pre").all_text_contents() == said
    assert len(rows) == 15


def test_users_text_stays_text(visit, hostile, tmp_path):
    peakbench("report", hostile, "--html", tmp_path / "page.html")
    tab = visit(tmp_path / "page.html")
    expect(tab.locator(".lede h1")).to_contain_text(HOSTILE_AGENT)
    go(tab, "cases")
    tab.select_option("[name=agent]", HOSTILE_AGENT)
    tab.locator(".cases tbody a").first.click()
    expect(tab.locator("#case h1")).to_have_text("@a&b=#c</script>")
    assert tab.locator("#case .task").text_content() == f"=1+1 {HOSTILE}"
    assert f"{HOSTILE}\r\n" in tab.locator("[data-role=assistant]").first.text_content()
    assert tab.locator("[data-role=assistant]").first.evaluate("pre => pre.textContent.includes('\\ud800')")
    assert HOSTILE_STEP in tab.locator(".node text").all_text_contents()
    expect(tab.locator(".graph .edge.invented")).to_have_count(1)
    assert tab.locator("img, main i").count() == 0
    assert tab.evaluate("window.hacked") is None


def test_a_run_with_no_durations_or_no_replies_still_has_a_page(visit, pairs, tmp_path):
    untimed = write_pairs(tmp_path / "suite", 2, steps={"a": {}, "b": {}, "c": {"needs": ["a", "b"]}})
    tab = visit(
        page_of(answered(untimed, tmp_path / "plans", {"one": patchy}, capacity=None)), "cases?id=w00"
    )
    expect(tab.locator(".graph .node")).to_have_count(3)
    go(tab, "studies?study=noise")
    expect(tab.locator("article:visible")).to_contain_text("peakbench build")
    tab = visit(
        page_of(answered(pairs, tmp_path / "silent", {"one": lambda *_: None})), "cases?id=w00&agent=one"
    )
    expect(tab.locator("#case")).to_contain_text("The schedule is unscored")
    expect(tab.locator(".lede h1")).to_have_text("No case has been scored yet.")


def test_traces_are_drawn_on_a_phone_and_chosen_by_keyboard(visit, tmp_path):
    peakbench("report", write_traces(tmp_path), "--html", tmp_path / "page.html")
    tab = visit(tmp_path / "page.html", width=360, color_scheme="dark")
    expect(tab.locator("h1:visible")).to_have_text(f"a{HOSTILE} under critical-path")
    drawing = tab.locator(".drawing:visible > svg")
    for part in ("path.measured", "path.predicted", "line.capacity"):
        expect(drawing.locator(part).first).to_be_attached()
    expect(drawing.locator("g")).to_have_count(4)
    tab.locator("input:visible").last.fill("9000")
    tab.locator("input:visible").first.fill("8000")
    expect(drawing).to_contain_text("9,000 s")
    expect(drawing.locator("g")).to_have_count(0)
    for title in ("gate (watching)", "gate, "):
        tab.locator(".choice select").press("ArrowDown")
        expect(tab.locator("h1:visible")).to_contain_text(title)
        expect(drawing.locator("g").first).to_be_attached()
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    assert tab.locator(".drawing .no-room").count() > 0
    assert "NaN" not in tab.locator("main").inner_html() and not tab.evaluate("window.hacked")


def test_pairs_and_each_trials_timeline_are_shown_with_users_text_as_text(visit, studied, tmp_path):
    page = tmp_path / "page.html"
    peakbench("report", studied, store_run(tmp_path / "live", HOSTILE), "--html", page)
    tab = visit(page, "pairs", width=390)
    expect(tab.locator("[data-view=pairs] h1")).to_contain_text("No winner")
    expect(tab.locator("#chart-frontier-1 .drawing .mark")).to_have_count(2)
    expect(tab.locator("#table-pairs-1 tbody tr")).to_have_count(3)
    tab.get_by_role("link", name="Trials").click()
    expect(tab.locator(".trials tbody tr")).to_have_count(4)
    tab.locator("#trial-list select[name=findings]").select_option("overload")
    expect(tab.locator(".trials tbody tr")).to_have_count(1)
    tab.locator(".trials a").click()
    expect(tab.locator("#trial h1")).to_contain_text(HOSTILE)
    for kind, count in {"thinking": 2, "bar": 1, "flagged": 1, "excess": 1}.items():
        expect(tab.locator(f"#trial .drawing .{kind}")).to_have_count(count)
    assert tab.evaluate("window.hacked") is None
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390
