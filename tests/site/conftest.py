"""The real site, built once, and served as a plain static server would under a sub-path."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from filelock import FileLock

from scripts.servers import QuietHandler, hosted

SUB_PATH = "notes"
REPOSITORY = "https://example.org/estimation"


class StaticHost(QuietHandler):
    def send_error(self, code, message=None, explain=None):
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        with open(f"{self.directory}/{SUB_PATH}/404.html", "rb") as page:  # noqa: PTH123
            self.wfile.write(page.read())


@pytest.fixture(scope="session")
def site(project, tmp_path_factory, worker_id):
    shared = tmp_path_factory.getbasetemp()
    shared = shared if worker_id == "master" else shared.parent
    folder = shared / "host" / SUB_PATH
    with FileLock(shared / "site.lock"):
        if "SITE" in os.environ:  # a site that is built already, for quick runs of a few tests
            if not folder.exists():
                shutil.copytree(os.environ["SITE"], folder)
        elif not (shared / "built").exists():
            build = subprocess.run(
                [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder],
                cwd=project.root,
                env=os.environ
                | {"SITE_URL": f"https://example.org/{SUB_PATH}/", "REPO_URL": REPOSITORY},
                capture_output=True,
                text=True,
            )
            assert build.returncode == 0, build.stderr
            (shared / "built").touch()
    return folder


@pytest.fixture(scope="session")
def site_url(site):
    with hosted(site.parent, StaticHost) as origin:
        yield f"{origin}{SUB_PATH}/"


@pytest.fixture
def visit(browser, site_url):
    """Opens a page as a new reader. Its errors and outside requests gather in `page.faults`."""
    contexts = []

    def open_page(path, width=1280, scheme="light", javascript=True, **options):
        context = browser.new_context(
            viewport={"width": width, "height": 667 if width < 600 else 800},
            color_scheme=scheme,
            java_script_enabled=javascript,
            **{"reduced_motion": "reduce", **options},
        )
        contexts.append(context)
        page = context.new_page()
        page.faults = faults = []
        page.requested = requested = []
        page.on("request", lambda request: requested.append(request.url))

        def refuse(route):
            faults.append(f"outside request to {route.request.url}")
            route.abort()

        context.route(re.compile(f"^(?!{re.escape(site_url)})"), refuse)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(site_url + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
