import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from textbook.project import Project

ROOT = Path(__file__).parents[1]
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def project():
    return Project.at(ROOT)


@pytest.fixture(scope="session")
def browser():
    found = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if not found:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("no Chromium on PATH: install it, or set CHROMIUM to a Chrome or Chromium program")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)
