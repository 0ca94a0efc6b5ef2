"""From a scanned page to finished HTML, on either side of Python-Markdown."""
