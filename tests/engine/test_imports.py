"""No module imports itself by way of others, even inside a function or for type checking."""

import ast
from graphlib import CycleError, TopologicalSorter

import pytest

from vladdb.paths import PACKAGE


def imports(package):
    """Each module's imports from its own package. The package itself is left out: it only names the public calls."""
    paths = {".".join(path.relative_to(package.parent).with_suffix("").parts): path for path in package.rglob("*.py")}
    paths = {name.removesuffix(".__init__"): path for name, path in paths.items()}

    def named(node):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, "write imports in full"
            return [name if (name := f"{node.module}.{each.name}") in paths else node.module for each in node.names]
        return [each.name for each in node.names] if isinstance(node, ast.Import) else []

    return {
        module: {name for node in ast.walk(ast.parse(path.read_bytes())) for name in named(node) if name in paths}
        for module, path in paths.items()
        if module != package.name
    }


def circle(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]
    return []


def test_there_is_no_import_circle():
    graph = imports(PACKAGE)
    assert "vladdb.charts" in graph["vladdb.results"]
    assert circle(graph) == []


@pytest.mark.parametrize("back", ["if TYPE_CHECKING:\n    from p.a import A", "def f():\n    import p.a"])
def test_a_hidden_circle_is_found(tmp_path, back):
    (tmp_path / "p" / "b").mkdir(parents=True)
    (tmp_path / "p" / "a.py").write_text("from p import b")
    (tmp_path / "p" / "b" / "__init__.py").write_text(back)
    assert set(circle(imports(tmp_path / "p"))) == {"p.a", "p.b"}
