"""What can be told about an install without making one. check.py makes them."""

import ast
import re
import sys
import tomllib
from fnmatch import fnmatch
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

REPOSITORY = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))
SETUPTOOLS, PROJECT = PYPROJECT["tool"]["setuptools"], PYPROJECT["project"]
EXTRAS = PROJECT["optional-dependencies"]
FILES = [
    path.relative_to(REPOSITORY)
    for folder in SETUPTOOLS["package-dir"].values()
    for path in (REPOSITORY / folder).rglob("[!.]*")
    if path.is_file() and "__pycache__" not in path.parts
]
NOT_EVERYWHERE = {"fcntl", "grp", "msvcrt", "pty", "pwd", "pybullet", "resource", "termios", "tty"}
SOURCES = [(REPOSITORY / path).read_text(encoding="utf-8") for path in FILES if path.match("*.py")]


def packages_imported(indent):
    statement = re.compile(rf"^{indent}(?:import (\w+)|from (\w+)\S* import )", re.MULTILINE)
    return {match[1] or match[2] for source in SOURCES for match in statement.finditer(source)}


def names_of(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements}


def test_the_libraries_that_are_imported_are_those_that_are_required():
    imported = packages_imported(indent=" *")
    providers = packages_distributions()
    libraries = {
        canonicalize_name(providers.get(package, [package])[0])
        for package in imported - sys.stdlib_module_names - {"trundle"}
    }
    optional = [line for extra in EXTRAS.keys() - {"dev"} for line in EXTRAS[extra]]
    required = names_of(PROJECT["dependencies"] + optional)
    assert libraries - required == {"pytest"}  # It is what loads our plugin.
    assert required - libraries == {"psutil", "pybullet"}  # For loky; imported by name.


def test_no_module_needs_pybullet_or_one_system_to_be_imported():
    assert not packages_imported(indent="") & NOT_EVERYWHERE


def test_every_data_file_is_packaged():
    patterns = ["*.py", *SETUPTOOLS["package-data"]["*"]]
    assert [path for path in FILES if not any(fnmatch(path.name, p) for p in patterns)] == []


def test_every_requirement_is_pinned_within_its_bounds():
    lines = (REPOSITORY / "constraints.txt").read_text(encoding="utf-8").split()
    pins = {canonicalize_name(name): pin for name, pin in (line.split("==") for line in lines)}
    for line in PROJECT["dependencies"] + [line for extra in EXTRAS.values() for line in extra]:
        required = Requirement(line)
        if required.name != "trundle" and not required.marker:
            assert pins[canonicalize_name(required.name)] in required.specifier, line


def test_no_method_hides_a_name_that_a_field_of_its_class_is_annotated_with():
    """From Python 3.14, annotations are read after the class is made, and would find the method."""
    trees = [ast.parse(source) for source in SOURCES if "Annotated[" in source]
    for cls in (node for tree in trees for node in tree.body if isinstance(node, ast.ClassDef)):
        methods = {node.name for node in cls.body if isinstance(node, ast.FunctionDef)}
        for field in (node for node in cls.body if isinstance(node, ast.AnnAssign)):
            names = {node.id for node in ast.walk(field.annotation) if isinstance(node, ast.Name)}
            assert not names & methods, ast.unparse(field)
