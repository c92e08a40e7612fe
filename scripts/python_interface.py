"""Record a release's public Python names, or check that this checkout still has them.

    python -m scripts.python_interface record SOURCE_FOLDER FILE
    python -m scripts.python_interface check FILE

The file maps each module, `module:name` and `module:Class.name` to its parameters, or to null if it is no function.
"""

import ast
import inspect
import json
import os
import sys
import warnings
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import django

ROOT = Path(__file__).parents[1]
PACKAGES = ("accounts", "games", "perudo_api")

Interface = dict[str, str | None]


def record(source: Path) -> Interface:
    """It reads the source without running it, so it works on any commit."""
    interface: Interface = {}
    for path in sorted(path for package in PACKAGES for path in (source / package).rglob("*.py")):
        parts = path.relative_to(source).with_suffix("").parts
        module = ".".join(parts).removesuffix(".__init__")
        if not {"migrations", "compat"} & set(parts) and "._" not in module:
            interface |= {module: None, **dict(_definitions(f"{module}:", _statements(path, source)))}
    return interface


def _statements(path: Path, source: Path) -> list[ast.stmt]:
    """Return a module's statements, with those of each module from which it imports `*`."""
    body = ast.parse(path.read_text()).body
    starred = [node.module or "" for node in body if isinstance(node, ast.ImportFrom) and node.names[0].name == "*"]
    return body + [one for name in starred for one in _statements(source / f"{name.replace('.', '/')}.py", source)]


def _definitions(prefix: str, body: list[ast.stmt]) -> Iterator[tuple[str, str | None]]:
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and (
            node.name[0] != "_" or node.name == "__init__"
        ):
            is_property = any("property" in ast.unparse(decorator) for decorator in node.decorator_list)
            yield prefix + node.name, None if is_property else _parameters(node.args)
        elif isinstance(node, ast.ClassDef) and node.name[0] != "_" and node.name != "Meta":
            yield prefix + node.name, None
            fields = [one for one in node.body if isinstance(one, ast.AnnAssign)]
            if "dataclass" in "".join(map(ast.unparse, node.decorator_list)) and not node.bases:
                names = (
                    ast.unparse(one.target) + "=..." * _has_default(one)
                    for one in fields
                    if "init=False" not in ast.unparse(one)
                )
                yield f"{prefix}{node.name}.__init__", ", ".join(["self", *names])
            # Fields are left out: the metaclass of a serializer, form or dataclass may take them off the class.
            members = [
                one
                for one in node.body
                if one not in fields and not isinstance(getattr(one, "value", None), ast.Call | ast.Subscript)
            ]
            yield from _definitions(f"{prefix}{node.name}.", members)
        elif isinstance(node, ast.Assign | ast.AnnAssign) and "TypeVar" not in ast.unparse(node):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                found = [
                    one.id for one in ast.walk(target) if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store)
                ]
                yield from ((prefix + name, None) for name in found if name[0] != "_" and name != "logger")
        elif (
            isinstance(node, ast.ImportFrom) and prefix.endswith("models:") and str(node.module).startswith(prefix[:-1])
        ):
            yield from ((prefix + alias.name, None) for alias in node.names)


def _has_default(field: ast.AnnAssign) -> bool:
    value = ast.unparse(field.value) if field.value else ""
    return "default" in value if value.startswith("field(") else bool(value)


def _parameters(arguments: ast.arguments) -> str:
    for node in ast.walk(arguments):
        if isinstance(node, ast.arg):
            node.annotation = None
    arguments.defaults = [ast.Constant(...) for _ in arguments.defaults]
    arguments.kw_defaults = [default and ast.Constant(...) for default in arguments.kw_defaults]
    return ast.unparse(arguments)


def breaks(released: Interface) -> Iterator[str]:
    """Yield each released name that is gone, refuses its old arguments, or has moved without a warning."""
    current = record(ROOT)
    for name, parameters in released.items():
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                value = _find(name)
            except (ImportError, AttributeError) as error:
                yield f"{name} is gone: {error}"
                continue
        top_level = name.partition(":")[2].count(".") == 0
        if top_level and name not in current and not any(one.category is DeprecationWarning for one in caught):
            yield f"{name} gives no DeprecationWarning"
        if parameters is not None and (fault := _refusal(value, parameters)):
            yield f"{name}({parameters}) is refused: {fault}"


def _find(name: str) -> Any:
    module, _, path = name.partition(":")
    if module in sys.modules and not hasattr(sys.modules[module], "__file__"):
        del sys.modules[module]  # An old module warns only when it is first imported.
    value = import_module(module)
    for part in filter(None, path.split(".")):
        value = getattr(value, part)
    return value


def _refusal(function: Any, parameters: str) -> str:
    """Try the old call with every argument by position, with every one by keyword, and with no optional one."""
    old = list(inspect.signature(eval(f"lambda {parameters}: None")).parameters.values())
    if inspect.ismethod(function) and old and old[0].name in ("self", "cls"):
        old = old[1:]
    named = [one for one in old if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
    signature = inspect.signature(function)
    for given in (named, [one for one in named if one.default is one.empty]):
        for by_position in (
            (inspect.Parameter.POSITIONAL_ONLY,),
            (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD),
        ):
            positional = [one.name for one in given if one.kind in by_position or one.name == "self"]
            try:
                bound = signature.bind(
                    *positional, **{one.name: one.name for one in given if one.name not in positional}
                )
            except TypeError as error:
                return str(error)
            if moved := [
                name for name, value in bound.arguments.items() if isinstance(value, str) and value != name != "self"
            ]:
                return f"{moved[0]} is in another position"
    return ""


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["record", folder, file]:
            Path(file).write_text(json.dumps(record(Path(folder)), indent=0) + "\n")
        case ["check", file]:
            os.environ.setdefault("DJANGO_SETTINGS_MODULE", "perudo_api.settings")
            django.setup()
            sys.exit("\n".join(breaks(json.loads(Path(file).read_bytes()))) or None)
        case _:
            sys.exit(__doc__)
