"""Builds the site, and prints the course in it as one PDF."""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from scripts.chromium import find_chromium
from scripts.pdf.binding import read_parts
from scripts.pdf.printing import PrintError, print_book

ROOT = Path(__file__).parents[2]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.pdf", description=__doc__)
    parser.add_argument(
        "output",
        nargs="?",
        type=Path,
        default=ROOT / "docs" / "estimation.pdf",
        help="by default docs/estimation.pdf, which the site then publishes and links to",
    )
    output = parser.parse_args().output
    if output.is_dir() or not output.parent.is_dir():
        parser.error(f"cannot write {output}: name a file in a folder that exists")
    try:
        chromium = find_chromium()
        with TemporaryDirectory() as folder, sync_playwright() as playwright:
            site = Path(folder)
            build_site(site)
            print("Printing…", flush=True)
            browser = playwright.chromium.launch(executable_path=chromium)
            book = print_book(browser, site, read_parts(site))
        book.write(output)
    except (OSError, PrintError) as error:
        sys.exit(f"No PDF was made: {error}")
    print(f"Wrote {output}: {len(book.pages)} pages, {output.stat().st_size / 1e6:.1f} MB")


def build_site(site: Path) -> None:
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", str(site)]
    if subprocess.run(command, cwd=ROOT).returncode:
        raise PrintError("the site did not build. Fix what is reported above.")


if __name__ == "__main__":
    main()
