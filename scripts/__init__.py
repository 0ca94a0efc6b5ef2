"""What ties the lessons to the package: figures, givens, benchmarks and the PDF."""
