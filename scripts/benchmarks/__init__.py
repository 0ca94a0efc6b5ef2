"""Measurements of the package and the site, beside their peers."""
