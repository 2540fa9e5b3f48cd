import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from app import ROOT
from app.settings import Settings

PACKAGES = ("app", "worker", "lectern", "migrations")
SET_BY_THE_IMAGE = {"data", "models", "host", "port"}


def canonical(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_every_imported_package_is_declared_and_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = set(map(canonical, project["dependencies"]))
    sources = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    modules = {module for path in sources for module in imported_modules(path)} - {*sys.stdlib_module_names, *PACKAGES}
    providers = packages_distributions()
    assert {module for module in modules if not declared & set(map(canonical, providers[module]))} == set()
    assert declared <= set(re.findall(r"^([\w.-]+)==", (ROOT / "constraints.txt").read_text(), re.M))


def test_compose_passes_every_setting_on():
    passed = set(re.findall(r"^    ([A-Z_]+): ", (ROOT / "docker-compose.yml").read_text(), re.M))
    settings = {f"LECTERN_{name.upper()}" for name in Settings.model_fields.keys() - SET_BY_THE_IMAGE}
    assert passed >= settings | {"HF_ENDPOINT", "PIP_INDEX_URL"}
