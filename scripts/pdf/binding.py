"""Binds the pages of the built site into one HTML document."""

import re
from dataclasses import dataclass
from functools import partial
from html import escape, unescape
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import numpy as np
from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader

from estimation import Bernoulli, Beta

LEFT_OUT = ("practice/", "reference/", "contributing/", "checks/", "python/", "teaching/")

_ARTICLE = re.compile(r"<article[^>]*>(.*)</article>", re.S)
_TAG = re.compile(r"<[a-z][^<>]*>")
_ID = re.compile(r' id="|url\(#')
_LINK = re.compile(r' href="([^"]*)"')


@dataclass(frozen=True)
class Chapter:
    url: str
    number: str
    title: str
    sections: dict[str, str]
    """Their titles, by their anchors in the book."""
    html: str

    @property
    def anchor(self) -> str:
        return _anchor(self.url)


@dataclass(frozen=True)
class Part:
    numeral: str
    title: str
    chapters: list[Chapter]

    @property
    def anchor(self) -> str:
        return f"part-{self.chapters[0].anchor}"


def read_parts(site: Path) -> list[Part]:
    """What the book holds, in the order of the site's navigation."""
    parts = []
    for group in _front_page(site).select("nav.contents > *"):
        chapters = [
            _read_chapter(site, str(link["href"]), link.span.text if link.span else "")
            for link in group.select("a")
            if not str(link["href"]).startswith(LEFT_OUT)
        ]
        if chapters:
            heading = group.summary.text if group.summary else chapters[0].title
            numeral, title = re.findall(r"(?:([IVX]+)\. )?(.+)", heading)[0]
            parts.append(Part(numeral, title, chapters))
    return parts


def bind(site: Path, parts: list[Part]) -> str:
    front = _front_page(site)
    canonical = front.select_one("link[rel=canonical]")
    site_url = str(canonical["href"]) if canonical else ""
    urls = {chapter.url for part in parts for chapter in part.chapters}
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    return templates.get_template("book.html").render(
        title=front.select("title")[0].text,
        site_url=site_url,
        parts=parts,
        curves=_cover_curves(),
        text_of=partial(_text_of, urls=urls, site_url=site_url),
    )


def _front_page(site: Path) -> BeautifulSoup:
    return BeautifulSoup((site / "index.html").read_text("utf-8"), "html.parser")


def _read_chapter(site: Path, url: str, number: str) -> Chapter:
    before, article, _ = _ARTICLE.split((site / url / "index.html").read_text("utf-8"))
    surroundings = BeautifulSoup(before, "html.parser")
    title = surroundings.select(".contents [aria-current]")[0].text.removeprefix(number).strip()
    sections = {
        _anchor(url, str(link["href"])[1:]): link.text for link in surroundings.select(".outline a")
    }
    return Chapter(url, number, title, sections, article)


def _anchor(url: str, fragment: str = "") -> str:
    """Pages reuse each other's ids, so in the book each id starts with its page's address."""
    return url.replace("/", "_") + fragment


def _text_of(chapter: Chapter, urls: set[str], site_url: str) -> str:
    """A chapter's HTML, its links leading within the book, or else to the published site."""

    def relink(link: re.Match[str]) -> str:
        address = urljoin(chapter.url, unescape(link[1]))
        target = urlsplit(address)
        if target.scheme:
            return link[0]
        if target.path in urls:
            return f' href="#{_anchor(target.path, target.fragment)}"'
        return f' href="{escape(urljoin(site_url, address))}"' if site_url else ""

    def rewrite(tag: re.Match[str]) -> str:
        return _LINK.sub(relink, _ID.sub(rf"\g<0>{chapter.anchor}", tag[0]))

    return _TAG.sub(rewrite, chapter.html)


def _cover_curves() -> list[str]:
    """Belief about a coin, sharpening toss by toss, as the points of SVG polylines."""
    p = np.linspace(0, 1, 201)
    tosses = Bernoulli(0.65).sample(60, rng=1)
    beliefs = [
        Beta(2, 2).update(heads=heads, tails=n - heads)
        for n, heads in enumerate(np.cumsum(tosses).tolist(), start=1)
    ]
    return [
        " ".join(f"{100 * x:.1f},{-10 * y:.2f}" for x, y in zip(p, belief.pdf(p), strict=True))
        for belief in beliefs
    ]
