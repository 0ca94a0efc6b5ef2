"""The values that formulas and numbers are checked against, a module per lesson."""
