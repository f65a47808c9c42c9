"""How long the page of a report on 10,000 replies takes to open, filter and sort in Chromium."""

import argparse
import contextlib
import io
import json
import random
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from certlang.cli.main import main
from certlang.models.results import Options, result_of
from certlang.models.stored import Line

ANSWERS = ["{1, 2, 5, 7}", "{1, 2}", "{1, 2, 3}", "1 +", "{0}"]
# Runs an action in the page, and waits for the frame that shows its result.
TIMED = """async () => {
  const start = performance.now();
  %s;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return (performance.now() - start) / 1000;
}"""
ACTIONS = {
    "filter by text": "const box = document.querySelector('input'); box.value = 'sidon malformed';"
    "box.dispatchEvent(new Event('input'))",
    "clear": "document.querySelector('.clear').click()",
    "filter by status": "document.querySelector('button[value=invalid]').click()",
    "sort": "document.querySelector('.replies th button').click()",
}


def write_results(path: Path, count: int) -> None:
    """One model, so that all the replies are in one table. Each has 2,000 characters of prose."""
    seeded, graded = random.Random(0), []
    for n in range(7, 107):
        for answer in ANSWERS:
            row = {"model": "m", "problem": f"sidon(n={n})", "reply": f"answer {answer}"}
            graded.append(result_of(Line("", json.dumps(row).encode()), Options()))
    words = ["".join(seeded.choices("etaoinshrdlu", k=6)) for _ in range(2000)]
    with path.open("w") as stream:
        for row in seeded.choices(graded, k=count):
            prose = " ".join(seeded.choices(words, k=285))
            print(json.dumps(row | {"reply": f"{prose}\n{row['reply']}"}), file=stream)


def timings(browser, address: str) -> dict[str, tuple[float, float]]:
    """Seconds on the clock, and of CPU in the page's process, which a busy machine alters less."""
    page, found = browser.new_page(), {}
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")

    def spent() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "ProcessTime")

    page.goto(address)
    model = page.locator(".scores .model").get_attribute("href")
    for name, target in (("open the overview", ""), ("open the table of all replies", model)):
        before = spent()
        page.goto(f"{address}?{len(found)}{target}")  # another query, so that it loads afresh
        page.wait_for_selector("#view[data-shown]", state="attached")
        found[name] = page.evaluate("performance.now() / 1000"), spent() - before
    for name, script in ACTIONS.items():
        before = spent()
        found[name] = page.evaluate(TIMED % script), spent() - before
    page.close()
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replies", type=int, default=10_000)
    count = parser.parse_args().replies
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        results, target = Path(folder, "results.jsonl"), Path(folder, "report.html")
        write_results(results, count)
        start = time.process_time()
        with contextlib.redirect_stdout(io.StringIO()):
            main(["report", str(results), "-o", str(target)])
        size = target.stat().st_size / 1e6
        print(f"write the page ({size:.0f} MB): {time.process_time() - start:.1f} s of CPU")
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        runs = [timings(browser, target.as_uri()) for _ in range(3)]
        for name in runs[0]:
            clock, cpu = (statistics.median(run[name][i] for run in runs) for i in (0, 1))
            print(f"{name}: {clock:.2f} s ({cpu:.2f} s of CPU)")
