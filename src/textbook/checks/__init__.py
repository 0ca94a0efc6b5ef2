"""Checks that what a page states is true: its examples, its numbers and its formulas."""
