"""The figures, a module per lesson. A function draws the image that has its name."""
