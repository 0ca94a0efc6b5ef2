"""Measures what readers wait for: `python -m scripts.benchmarks.reading`.

The peer is Material with MathJax, showing the heaviest lesson's text without its figures.
"""

import gzip
import json
import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, Route, sync_playwright

from scripts.benchmarks.editing import PLAIN_MATERIAL, build, project_copy, run
from scripts.chromium import find_chromium
from textbook.deno import deno

ORIGIN = "http://localhost"
MATHJAX = "mathjax@3.2.2"
SLOWDOWN = 4

LAYOUT_SHIFT = """new Promise(done => {
    let total = 0;
    new PerformanceObserver(list => list.getEntries().forEach(shift => total += shift.value))
        .observe({ type: "layout-shift", buffered: true });
    setTimeout(() => done(total), 100);
})"""
FRAMES_WHILE_SCROLLING = """async () => {
    const gaps = [];
    let last = await new Promise(requestAnimationFrame);
    while (scrollY + innerHeight < document.documentElement.scrollHeight - 1) {
        scrollBy(0, 60);
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - last);
        last = now;
    }
    return gaps;
}"""
# From the input until the browser has painted: a message posted in a frame arrives after it.
REPAINTS = """async slider => {
    const times = [], channel = new MessageChannel();
    for (let step = 1; step <= 20; step++) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        slider.value = Math.round(slider.max * step / 20);
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        await new Promise(done => { channel.port1.onmessage = done; channel.port2.postMessage(0) });
        times.push(performance.now() - start);
    }
    return times;
}"""


def load(browser: Browser, site: Path, path: str) -> tuple[Page, float]:
    """A page on a phone, and the kilobytes that it has fetched, gzipped, before any scroll."""
    page = browser.new_page(viewport={"width": 375, "height": 667})
    sizes: dict[Path, int] = {}

    def answer(route: Route) -> None:
        file = site / urlsplit(route.request.url).path[1:]
        file = file / "index.html" if file.is_dir() else file
        if not route.request.url.startswith(f"{ORIGIN}/") or not file.exists():
            return route.abort()
        if file.name != "search_index.json":  # neither side is charged for its search index
            sizes[file] = len(gzip.compress(file.read_bytes(), 6))
        return route.fulfill(path=file)

    page.route("**", answer)
    page.goto(f"{ORIGIN}/{path}", wait_until="networkidle")
    return page, sum(sizes.values()) / 1000


def spread(times: list[float]) -> str:
    slow = statistics.quantiles(times, n=20)[-1]
    return f"median {statistics.median(times):.1f} ms, 95th percentile {slow:.1f} ms"


def repaints(page: Page) -> Iterator[float]:
    for slider in page.locator(".interactive input[type=range]").all():
        slider.scroll_into_view_if_needed()
        page.wait_for_function("s => s.closest('[data-ready]')", arg=slider.element_handle())
        yield from slider.evaluate(REPAINTS)


def build_peer(root: Path) -> None:
    unpacked = json.loads(deno("info", "--json", "--no-lock", f"npm:{MATHJAX}"))["npmPackages"]
    shutil.copytree(Path(unpacked[MATHJAX]["localPath"], "es5"), root / "docs/mathjax")
    generic = "{pymdownx.arithmatex: {generic: true}}"
    config = PLAIN_MATERIAL.replace("pymdownx.arithmatex", generic)
    (root / "mkdocs.yml").write_text(f"{config}extra_javascript: [mathjax/tex-mml-chtml.js]\n")
    run(root, "mkdocs", "build", "--quiet")


def measurements(browser: Browser, root: Path) -> Iterator[tuple[str, str]]:
    build(root)
    site = root / "site"
    weights, shifts = {}, []
    all_repaints: list[float] = []
    for path in ["", *(f"lessons/{lesson.name}/" for lesson in site.glob("lessons/*"))]:
        page, weights[path] = load(browser, site, path)
        shifts.append(page.evaluate(LAYOUT_SHIFT))
        all_repaints += repaints(page)
        page.close()
    heaviest = max(weights, key=lambda path: weights[path])
    yield f"Heaviest page, {heaviest}", f"{weights[heaviest]:.0f} kB"
    yield "Lightest page", f"{min(weights.values()):.0f} kB"
    yield "Largest layout shift on load", f"{max(shifts):.4f}"
    yield "Repaint, every slider of the course", spread(all_repaints)

    page, _ = load(browser, site, heaviest)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    yield (
        f"Frames while scrolling, {SLOWDOWN}× slower",
        spread(page.evaluate(FRAMES_WHILE_SCROLLING)),
    )
    yield f"Repaint, {SLOWDOWN}× slower", spread(list(repaints(page)))
    page.close()

    build_peer(root)
    page, weight = load(browser, site, heaviest)
    yield "The same lesson under Material with MathJax", f"{weight:.0f} kB"
    yield "Its layout shift on load", f"{page.evaluate(LAYOUT_SHIFT):.4f}"


def main() -> None:
    with project_copy() as root, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        for name, value in measurements(browser, root):
            print(f"| {name} | {value} |")


if __name__ == "__main__":
    main()
