"""The Python-Markdown extension that turns question blocks into HTML."""

from typing import Any, ClassVar
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from pymdownx.blocks import BlocksExtension, BlocksProcessor
from pymdownx.blocks.block import Block, type_boolean, type_string

from textbook import numerals
from textbook.questions import precision


def _add(parent: Element, tag: str, name: str, text: str = "", **attributes: str) -> Element:
    element = SubElement(parent, tag, {"class": name, **attributes} if name else attributes)
    element.text = text
    return element


class _Question(Block):  # type: ignore[misc]
    """`with_variants` supplies the options."""

    NAME = "question"
    ARGUMENT = None
    OPTIONS: ClassVar = {
        "key": ("", type_string),
        "answer": ("", type_string),
        "varies": (False, type_boolean),
    }

    def on_create(self, parent: Element) -> Element:
        section = _add(parent, "section", "question")
        section.set("data-key", self.options["key"])
        _add(_add(section, "p", "question-label"), "span", "question-status")
        _add(section, "p", "question-title", self.argument or "")
        return section

    def on_end(self, block: Element) -> None:
        choices = self._take(block, "question-choice right", "question-choice wrong")
        hints = self._take(block, "question-hint")
        solutions = self._take(block, "question-solution")
        if choices:
            _add(block, "div", "question-choices", role="group").extend(choices)
            block[-1].set("aria-label", "Choose one answer")
        elif self.options["answer"]:
            self._add_form(block, self.options["answer"])
        elif solutions:
            report = _add(solutions[0], "p", "question-report")
            _add(report, "span", "", "Did you have it?")
            _add(report, "button", "button", "I had it", type="button", value="solved")
            _add(report, "button", "button", "Not yet", type="button", value="missed")
            _add(report, "span", "question-verdict", role="status")
        _add(block, "div", "question-help").extend(hints + solutions)

    @staticmethod
    def _take(block: Element, *names: str) -> list[Element]:
        taken = [child for child in block if child.get("class") in names]
        block[:] = [child for child in block if child not in taken]
        return taken

    def _add_form(self, block: Element, answer: str) -> None:
        form = _add(block, "form", "question-form")
        form.set("data-value", repr(float(numerals.read(answer).value)))
        form.set("data-tolerance", repr(precision.tolerance(answer)))
        label = _add(form, "label", "")
        _add(label, "span", "question-precision", f"Answer {precision.in_words(answer)}.")
        # A phone's number pad has no slash, minus or per cent sign, so this is a text field.
        field = _add(label, "input", "", type="text", maxlength="40", enterkeyhint="done")
        field.attrib.update(autocomplete="off", autocapitalize="off", spellcheck="false")
        if "%" in answer:
            form.set("data-percent", "true")
        _add(form, "button", "button primary", "Check", type="submit")
        if self.options["varies"]:
            _add(form, "button", "button question-another", "Try another", type="button")
        _add(form, "p", "question-verdict", role="status")


class _Hint(Block):  # type: ignore[misc]
    NAME = "hint"

    def on_create(self, parent: Element) -> Element:
        details = _add(parent, "details", f"question-{self.NAME}")
        _add(details, "summary", "", self.NAME.capitalize())
        return details


class _Solution(_Hint):
    NAME = "solution"


class _Right(Block):  # type: ignore[misc]
    """Choosing is opening, so multiple choice works without JavaScript."""

    NAME = "right"
    ARGUMENT = None
    VERDICT = "Right."

    def on_create(self, parent: Element) -> Element:
        details = _add(parent, "details", f"question-choice {self.NAME}")
        summary = _add(details, "summary", "")
        _add(summary, "span", "question-spoken", "Choice: ")  # maths alone would leave it unnamed
        _add(summary, "span", "", self.argument or "")
        _add(details, "p", "question-verdict", self.VERDICT)
        return details


class _Wrong(_Right):
    NAME = "wrong"
    VERDICT = "Not this one."


class _Practice(Block):  # type: ignore[misc]
    """Holds the list of lessons that `practice_markdown` writes, and adds the controls."""

    NAME = "practice"

    def on_create(self, parent: Element) -> Element:
        return _add(parent, "div", "practice")

    def on_end(self, block: Element) -> None:
        for row in block.iterfind("ul/li"):
            title, row.text = row.text, ""
            _add(row, "input", "", type="checkbox", checked="checked").tail = title
            _add(row, "span", "practice-marks", role="img")
        controls = _add(block, "p", "practice-controls")
        _add(controls, "button", "button primary practice-deal", "Deal a question", type="button")
        _add(controls, "button", "button practice-all", "Choose none", type="button")
        _add(controls, "span", "practice-total", role="status")
        _add(block, "div", "practice-table", tabindex="-1")
        footer = _add(block, "p", "practice-controls")
        _add(footer, "button", "button primary practice-next", "Next question", type="button")
        _add(footer, "button", "button practice-reset", "Reset my progress", type="button")


class QuestionsExtension(BlocksExtension):  # type: ignore[misc]
    def extendMarkdownBlocks(self, md: Markdown, block_mgr: BlocksProcessor) -> None:
        for block in (_Question, _Hint, _Solution, _Right, _Wrong, _Practice):
            block_mgr.register(block, {})


def makeExtension(**settings: Any) -> QuestionsExtension:
    return QuestionsExtension(**settings)
