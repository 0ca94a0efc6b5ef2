"""Self-checks: reading them, baking their variants, and publishing them."""

from textbook.questions.practice import practice_markdown
from textbook.questions.publishing import split_questions, with_variants
from textbook.questions.rules import question_problems

__all__ = ["practice_markdown", "question_problems", "split_questions", "with_variants"]
