import ast
from pathlib import Path

import topes_py

# Each may import only those before it. docs/architecture.md has the same order.
LAYERS = [
    *("errors", "limits", "interrupts", "model", "matching", "notation", "inference", "compiler"),
    *("reformatting", "profiling", "builtins", "forms", "plpython", "server", "client", "__init__"),
]


def imported_layers(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("topes_py"):
            yield from (f"{node.module}.{alias.name}".split(".")[1] for alias in node.names)


def test_imports_point_one_way():
    package = Path(topes_py.__file__).parent
    for file in package.rglob("*.py"):
        layer = file.relative_to(package).parts[0].removesuffix(".py")
        assert set(imported_layers(file)) <= set(LAYERS[: LAYERS.index(layer) + 1]), file
