"""Starts the `textbook` command, which is installed even where the libraries it needs are not."""

import sys


def main() -> int:
    try:
        from textbook import cli
    except ModuleNotFoundError as error:
        print(
            f"textbook needs the `textbook` extra ({error.name} is missing): "
            'in a clone of the repository, run `pip install ".[textbook]"`.',
            file=sys.stderr,
        )
        return 2
    return cli.main()
