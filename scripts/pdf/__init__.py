"""The whole course as one PDF: `python -m scripts.pdf`."""
