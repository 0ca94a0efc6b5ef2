"""`textbook` keeps the shape that docs/contributing/architecture.md gives it."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src"
LAYERS = {
    "ground": "problems imports project deno workers jobs",
    "reading": "scanner numerals macros course",
    "checking": "givens formulas checks",
    "making": "figures questions labs python",
    "rendering": "render",
    "adapters": "plugin serving cli command",
}
DEPTH = {part: n for n, parts in enumerate(LAYERS.values()) for part in parts.split()}
TREES = {
    ".".join(file.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        file.read_bytes()
    )
    for file in sorted(SOURCE.glob("textbook/**/*.py"))
}


def imports(module):
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            members = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (member if member in TREES else node.module for member in members)


OURS = {module: set(imports(module)) & TREES.keys() for module in TREES if module != "textbook"}


def part(module):
    return module.split(".")[1]


def test_no_layer_imports_a_later_one():
    assert set(map(part, OURS)) == DEPTH.keys(), "give each part its place in LAYERS"
    pairs = [(module, other) for module in OURS for other in OURS[module]]
    assert [(a, b) for a, b in pairs if DEPTH[part(b)] > DEPTH[part(a)]] == []


def test_neither_modules_nor_parts_import_in_a_circle():
    TopologicalSorter(OURS).prepare()
    parts = TopologicalSorter()
    for module, others in OURS.items():
        parts.add(part(module), *set(map(part, others)) - {part(module)})
    parts.prepare()


def test_only_the_adapter_knows_mkdocs_and_nothing_knows_the_course():
    def users(package):
        return {m for m in TREES if any(name.split(".")[0] == package for name in imports(m))}

    assert users("mkdocs") == {"textbook.plugin", "textbook.serving"}
    assert users("estimation") | users("scripts") == set()


def test_no_two_classes_share_a_name():
    nodes = (node for tree in TREES.values() for node in ast.walk(tree))
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    names["Draw"] -= 1  # a figure's control and a given's generator: authors import each by name
    assert [name for name, count in names.items() if count > 1] == []
