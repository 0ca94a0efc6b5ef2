import os
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.chromium import HEADLESS_SHELL, find_chromium
from textbook.project import Project

ROOT = Path(__file__).parents[1]

# The workers, which inherit this, fill the cores already.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# No test is of speed, and a busy machine can take seconds over a page.
expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def project():
    return Project.at(ROOT)


@pytest.fixture(scope="session")
def browser():
    try:
        found = find_chromium(HEADLESS_SHELL)
    except FileNotFoundError as error:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(str(error))
    with sync_playwright() as playwright:
        # Unlike Chromium itself, its headless shell would space letters by whole pixels.
        options = ["--disable-gpu", "--font-render-hinting=none"]
        yield playwright.chromium.launch(executable_path=found, args=options)
