import ast
import subprocess
import sys
from pathlib import Path

import pathlearn


def test_only_declared_dependencies_are_imported():
    trees = [ast.parse(file.read_text(encoding="utf-8")) for file in Path(pathlearn.__file__).parent.glob("*.py")]
    statements = [statement for tree in trees for statement in tree.body]
    names = [node.module for node in statements if isinstance(node, ast.ImportFrom) and node.level == 0]
    names += [alias.name for node in statements if isinstance(node, ast.Import) for alias in node.names]
    assert {name.partition(".")[0] for name in names} - sys.stdlib_module_names == {"numpy", "sklearn"}


def test_the_command_starts_without_numpy():
    check = "import sys, pathlearn.__main__; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
