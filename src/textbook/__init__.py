"""The machinery that builds and checks the lecture notes. It knows no statistics."""
