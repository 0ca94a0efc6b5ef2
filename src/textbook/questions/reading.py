"""The questions of a page, and their parts."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from textbook.scanner import Block, Given, Item, Numeral, Page, Tag

CHOICES = ("right", "wrong")
PARTS = (*CHOICES, "hint", "solution")

_ID = re.compile(r"""attrs:\s*\{\s*id:\s+(["']?)(?P<id>[a-z][a-z0-9-]*)\1\s*\}""")


@dataclass(frozen=True)
class Question:
    page: Page
    block: Block

    @property
    def id(self) -> str | None:
        options = _ID.fullmatch(self.block.options)
        return options["id"] if options else None

    @property
    def key(self) -> str:
        """The name under which a reader's browser remembers it."""
        return f"{PurePosixPath(self.page.path).stem}/{self.id}"

    @property
    def answers(self) -> list[Tag]:
        return [tag for tag in self.page.all(Tag, self.block) if tag.is_answer and tag.numerals]

    @property
    def answer_numeral(self) -> Numeral | None:
        """What readers must find, if this is a numeric question."""
        return next((tag.fraction or tag.numerals[-1] for tag in self.answers), None)

    @property
    def answer(self) -> str | None:
        return numeral.text if (numeral := self.answer_numeral) else None

    @property
    def given(self) -> Given | None:
        """The given that the question opens with, rather than one that it inherits."""
        return next(filter(self.asks, self.page.all(Given, self.block)), None)

    def parts(self, *kinds: str) -> list[Block]:
        return [block for block in self.page.all(Block, self.block) if block.kind in kinds]

    def asks(self, item: Item) -> bool:
        """Whether the item is in what readers see before they ask for help."""
        return not any(part.holds(item) for part in self.parts(*PARTS))


def questions_in(page: Page) -> list[Question]:
    return [Question(page, block) for block in page.all(Block) if block.kind == "question"]
