"""The page in Chromium, opened from a file with no network."""

import json
import shutil
from itertools import product

import pytest

from certlang.cli.main import main

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no `chromium` on PATH")

HTML = """</pre></script></title><!--"'><img src=x onerror="marked=1"><script>marked=1</script>"""
MODEL = '<b onclick="marked=1">a</b>" id="x'
LATEX = r"$\text{<img src=x onerror=marked=1>} \href{javascript:marked=1}{x} \style{top:0}{y}$"
KINDS = ["{1, 2}", "{1, 2, 3}", "1 +", "{0}"]  # valid, violated, unreadable, wrong format
SEQUENCE = "putnam_2009_b6(m=10, n=7)"


def row(model, problem, answer, before="", **more):
    reply = f"{before}\n```cert\nanswer {answer}\n```"
    return {"model": model, "problem": problem, "reply": reply, "output_tokens": 900, **more}


ROWS = [
    row("good", "a3-capset-11", "{0, 1}^9", cost=0.5),
    row("bad", "a3-capset-11", 'words("000000000 111111111 222222222")', cost=1.5),
    row("good", SEQUENCE, "[0, 4, 5, 6, 7, 7, 7, 7, 7, 7, 7]"),
    {**row("boxed", SEQUENCE, ""), "reply": r"\boxed{1}", "style": "boxed"},
    row("good", "putnam-2015-a2", "1", "long " * 1_000_000),
    row(MODEL, SEQUENCE, json.dumps(HTML), HTML, reworded=HTML + LATEX, tools=[HTML], error=HTML),
    {**row("good", "putnam_2009_b6(m=10, n=8)", ""), "reply": "", "error": "the server is down"},
    row("good", "capset(d=7)", "[" + ", ".join(map(str, product((0, 1), repeat=7))) + "] # end"),
    *(row(name, "capset(d=3)", "{0, 1}^3") for name in ("llama3.1:8b", "qwen3:8b")),
    *(row("mixed", f"sidon(n={n})", KINDS[n % 4], output_tokens=n) for n in range(7, 47)),
    *(row("many", "capset(d=2)", "{0, 1}^2", f"sample {number}") for number in range(1000)),
]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    source, target = folder / "replies.jsonl", folder / "report.html"
    source.write_text("\n".join(map(json.dumps, ROWS)))
    argv = source, "-o", target, "--title", HTML, "--pictures", 5, "--jobs", 1
    assert main(["report", *map(str, argv)]) == 0
    return target


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture
def page(browser, report):
    expect.set_options(timeout=30_000)
    with browser.new_context(offline=True) as context:
        page, faults, requests = context.new_page(), [], set()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: requests.add(request.url.partition("#")[0]))
        page.goto(report.as_uri())
        yield page
        assert not faults and requests == {report.as_uri()}


def follow(page, *selectors):
    for selector in selectors:
        link = page.locator(f"main:visible {selector}").first
        name = link.get_attribute("href")[1:].partition("?")[0]
        link.click()
        expect(page.locator("#view")).to_have_attribute("data-shown", name)


def test_from_the_leaderboard_to_a_proof_and_a_witness(page):
    board = page.locator("#exam .board")
    expect(board).to_contain_text("not comparable with the tool-free leaderboard")
    expect(board.locator(".lead")).to_have_text(["47.3*", "0.0*"])  # 512 of 1,082
    follow(
        page,
        "#exam figure .series",
        "a:text-is('By problem')",
        "a:text-is('capset')",
        ".chip.o-correct",
    )
    expect(page.locator(".proof")).to_contain_text("product: 9 copies")
    assert page.locator("#view img").evaluate("image => image.decode().then(() => image.width)")
    follow(page, "aside .chip.o-violated")
    page.reload()
    expect(page.locator(".witness")).to_contain_text("[2, 2, 2, 2, 2, 2, 2, 2, 2]")
    expect(page.locator("#view img")).to_be_visible()
    page.go_back()
    expect(page.locator(".status b")).to_have_text("valid")


def test_the_charts_put_more_to_the_right_and_better_higher(page):
    marks = page.locator("#exam figure", has_text="against cost").locator(".series path")
    good, bad = (mark.bounding_box() for mark in marks.all())
    assert good["x"] < bad["x"] and good["y"] < bad["y"]
    expect(page.locator("#olympiad figcaption").last).to_have_text("Success against answer length")


def test_sorting_and_filtering(page):
    page.click("#exam .scores button:text-is('Cost')")
    expect(page.locator("#exam .scores .model")).to_have_text(["bad", "good"])
    follow(page, "a[href='#problems-olympiad']")
    page.fill("input", "2015")
    expect(page.locator("#view tbody th:visible")).to_have_text(["putnam-2015-a2"])


def test_a_statement_is_typeset(page):
    follow(page, "#olympiad .model:has-text('good')", "tr:has-text('original') a")
    expect(page.locator("#view h1")).to_contain_text(f"{SEQUENCE} original")
    base, index = (part.bounding_box() for part in page.locator(".statement msub > *").all()[:2])
    assert index["x"] > base["x"] and index["y"] + index["height"] > base["y"] + base["height"]


def test_html_stays_text(page):
    assert page.title() == HTML
    steps = "a:text-is('By problem')", "tbody th a", ".chip.o-wrong-format"
    for step in ("#olympiad .model:has-text('onclick')", *steps):
        follow(page, step)
        expect(page.locator("#view")).to_contain_text(MODEL)
        injected = "img, main script, #x, [onclick], [onerror], math [href], math [style]"
        expect(page.locator(injected)).to_have_count(0)
    for place in (".turn pre", ".reworded", ".verdict"):
        expect(page.locator(place)).to_contain_text(HTML)
    assert page.evaluate("window.marked") is None


def test_many_replies_and_a_huge_one(page, report):
    assert report.stat().st_size < 2_000_000 and page.locator("main *").count() < 2000
    follow(page, "#other .model:has-text('many')")
    expect(page.locator(".count")).to_have_text("1,000 of 1,000 replies. The first 200 are shown.")
    page.click(".more")
    follow(page, "tbody tr:last-child a")
    expect(page.locator(".turn pre")).to_contain_text("sample 999")
    page.click("header .home")
    follow(page, "#olympiad .model:has-text('good')", "tr:has-text('2015') a")
    expect(page.locator(".turn pre")).to_contain_text("4,970,021 characters left out")
    expect(page.locator(".turn pre")).to_contain_text("answer 1")


def test_nothing_sticks_out_of_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    model, marks = "#olympiad .model:has-text('onclick')", "a:text-is('By problem')"
    for steps in ([], [model], [marks], ["tbody th a"], [".chip"]):
        follow(page, *steps)
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_replies_are_filtered_and_sorted_by_status_and_outcome(page):
    follow(page, "#other .model:has-text('mixed')")
    statuses, count = page.locator(".replies td:nth-child(2)"), page.locator(".count")
    for word, number in (("malformed", 20), ("valid", 10)):
        page.fill("input", word)
        expect(statuses).to_have_text([word] * number)
    page.fill("input", "nonsense")
    expect(count).to_have_text("No replies match.")
    page.click(".clear")
    page.click("button:text-is('malformed (20)')")
    page.click("button:text-is('unreadable (10)')")
    expect(count).to_have_text("10 of 40 replies.")
    expect(page.locator("button[value=correct]")).to_have_text("correct (0)")
    page.click(".clear")
    page.click("th button:text-is('Status')")
    expect(statuses).to_have_text(["invalid"] * 10 + ["malformed"] * 20 + ["valid"] * 10)
    page.click("th button:text-is('Outcome')")
    expect(page.locator(".replies td:nth-child(3)").first).to_have_text("constraint violated")


def test_back_gives_the_same_rows_place_and_focus(page):
    page.set_viewport_size({"width": 1000, "height": 400})
    follow(page, "#other .model:has-text('mixed')")
    page.fill("input", "malformed")
    page.click(".replies button:text-is('Tokens')")
    rows, link = page.locator(".replies tbody th"), page.locator(".replies tbody a").nth(15)
    link.scroll_into_view_if_needed()
    before, top, address = rows.all_inner_texts(), page.evaluate("scrollY"), page.url
    assert before[0] == "sidon(n=46)" and top > 300
    follow(page, ".replies tbody tr:nth-child(16) a")
    page.go_back()
    expect(link).to_be_focused()
    assert (rows.all_inner_texts(), page.evaluate("scrollY")) == (before, top)
    other = page.context.new_page()
    other.goto(address)
    expect(other.locator(".replies tbody th")).to_have_text(before)
    expect(other.locator("input")).to_have_value("malformed")


def test_a_leaderboard_keeps_its_order_in_the_address(page):
    page.click("#exam .scores button:text-is('Cost')")
    follow(page, "#exam .scores .model")
    page.go_back()
    page.reload()
    expect(page.locator("#exam .scores .model")).to_have_text(["bad", "good"])


@pytest.mark.parametrize("name", ["reply-0123", "view", "%3Cimg"])
def test_an_unknown_address_says_so(page, report, name):
    page.goto(f"{report.as_uri()}#{name}")
    expect(page.locator("h1:visible")).to_have_text("There is nothing at this address")
    follow(page, "a")
    expect(page.locator("#exam")).to_be_visible()


def test_a_long_answer_opens_whole(page):
    follow(page, "#other .model:has-text('good')", "tbody a")
    expect(page.locator(".answer")).not_to_contain_text("# end")
    page.click("summary:has-text('The whole answer')")
    expect(page.locator(".whole:visible")).to_contain_text("(1, 1, 1, 1, 1, 1, 1)] # end")


def test_a_failed_request_is_not_shown_as_a_verdict(page):
    follow(page, "#olympiad .model:has-text('good')", "tr:has-text('request failed') a")
    expect(page.locator(".status b")).to_have_text("request failed")
    expect(page.locator(".verdict")).to_contain_text("the server is down")
    expect(page.locator(".verdict")).not_to_contain_text("empty")


def test_charts_tell_models_apart_and_keep_tracks_apart(page):
    labels = page.locator("#other figure", has_text="against tokens").locator(".label")
    assert {"llama3.1:8b", "qwen3:8b"} <= set(labels.all_text_contents())
    for figure in page.locator("#olympiad figure:not(.intervals)").all():
        kinds = figure.locator(".series").evaluate_all("all => all.map(a => a.classList[1])")
        assert len(set(kinds)) == 1
    expect(page.locator("#olympiad .board")).to_have_count(2)
    assert page.locator("#other .intervals line").count()
    expect(page.locator("#other figcaption", has_text="pass@k")).to_have_count(1)


def test_the_table_by_problem_has_a_fixed_header_sorting_and_links(page):
    page.set_viewport_size({"width": 1000, "height": 300})
    follow(page, "a[href='#problems-other']")
    page.click("button[aria-label='Sort by mixed']")
    expect(page.locator(".matrix tbody th")).to_have_text(["sidon", "capset"])
    top = page.locator(".matrix thead").bounding_box()["y"]
    assert page.locator(".tall").evaluate("box => (box.scrollTop = 30, box.scrollTop)") > 0
    assert page.locator(".matrix thead").bounding_box()["y"] == pytest.approx(top, abs=1)
    follow(page, ".matrix td a")
    expect(page.locator("[aria-pressed=true]")).to_have_text("sidon (40)")


def test_kinds_of_failure_differ_in_more_than_colour(page):
    follow(page, "#other .model:has-text('mixed')", "a:text-is('By problem')")
    kinds = ("violated", "unreadable", "wrong-format")
    for place in (".chip", ".legend i"):
        assert len({page.locator(f"#view {place}.o-{k}").first.inner_text() for k in kinds}) == 3


def test_a_proof_keeps_its_nesting_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    follow(page, "#exam .model:has-text('good')", "tbody a")
    starts = "all => all.map(span => [...span.getClientRects()].map(line => line.x))"
    root, premise = page.locator(".proof span").evaluate_all(starts)[:2]
    assert len(premise) > 1 and min(premise) > max(root)
