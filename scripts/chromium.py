"""Finds the browser that the tests, the benchmarks and the PDF use."""

import os
import shutil

PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
HEADLESS_SHELL = "chromium-headless-shell"
"""Chromium without its windows, which opens a page in half the time."""


def find_chromium(*preferred: str) -> str:
    chosen = os.environ.get("CHROMIUM")
    names = [chosen] if chosen else (*preferred, *PROGRAMS)
    for name in names:
        if path := shutil.which(name):
            return path
    raise FileNotFoundError(
        f"no browser found (looked for {', '.join(names)}): "
        "install Chromium, or set CHROMIUM to a Chrome or Chromium program"
    )


if __name__ == "__main__":
    try:
        print(find_chromium())
    except FileNotFoundError as error:
        raise SystemExit(error) from None
