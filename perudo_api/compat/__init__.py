"""An import hook that keeps the Python names of earlier releases working, with a DeprecationWarning.

`table.RENAMED` lists them. The project's own code never uses them.
"""

import sys
import warnings
from collections.abc import Callable, Sequence
from functools import partial, wraps
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from operator import attrgetter
from types import ModuleType
from typing import Any

from perudo_api.compat.table import RENAMED

_MODULES_WITH_OLD_NAMES = {key.partition(":")[0] for key in RENAMED if ":" in key}


def warn(old: str, new: str, stacklevel: int = 3) -> None:
    advice = f": use {new}" if new and "perudo_api.compat" not in new and "(" not in new else ""
    warnings.warn(f"{old} is a deprecated name of perudo-server{advice}.", DeprecationWarning, stacklevel=stacklevel)


def _new_name(module: str, name: str) -> str | None:
    """Return the table's value for a name in an old module, as `module:name`, or None if it has none."""
    new = RENAMED.get(f"{module}:{name}", name if RENAMED.get(module) and not _is_package(module) else None)
    return new if new is None or ":" in new else f"{RENAMED.get(module, module)}:{new}"


def _is_package(module: str) -> bool:
    return any(key.startswith(f"{module}.") for key in RENAMED)


def _resolve(target: str) -> Any:
    if target.endswith(")"):
        adapter, _, inner = target[:-1].partition("(")
        return _resolve(adapter)(_resolve(inner))
    module, _, name = target.partition(":")
    try:
        return attrgetter(name)(import_module(module))
    except ModuleNotFoundError as error:
        if error.name == "scripts":
            error.add_note(f"{module} is a measurement tool, which is in a clone of the project but not in its wheel.")
        raise


def _get_old_name(module: str, name: str, stacklevel: int = 3) -> Any:
    if name == "__all__":  # So that `import *` brings the old names too.
        current = RENAMED.get(module, module)
        kept = dir(import_module(current)) if module not in RENAMED or not _is_package(module) else []
        renamed = [key.partition(":")[2] for key in RENAMED if key.startswith(f"{module}:")]
        return [one for one in (*kept, *renamed) if one.isidentifier() and not one.startswith("_")]
    if name.startswith("__") or not (new := _new_name(module, name)):
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    old = f"{module}:{name}"
    value = _with_old_arguments(old, _resolve(new))
    warn(old, new, stacklevel)
    return value


def _with_old_arguments(old: str, value: Any) -> Any:
    """If the table renames an argument that `value` has, wrap it so that it takes the old keyword too."""
    if not isinstance(value, type(warn)):
        return value
    from inspect import signature  # noqa: PLC0415 (slow to import, and needed only once an old name is used)

    current, renamed = signature(value), {}
    for key, new in RENAMED.items():
        scope, _, argument = key.removesuffix(")").partition("(")
        if argument and old.startswith(scope) and new in current.parameters:
            renamed[argument] = new
    if not renamed:
        return value

    @wraps(value)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return value(*args, **{renamed.get(name, name): given for name, given in kwargs.items()})

    old_names = {new: argument for argument, new in renamed.items()}
    parameters = [one.replace(name=old_names.get(one.name, one.name)) for one in current.parameters.values()]
    wrapper.__signature__ = current.replace(parameters=parameters)  # type: ignore[attr-defined]
    return wrapper


class _OldModule(ModuleType):
    """It forwards reads and writes to the new places, so that patching through an old name works too."""

    def __getattr__(self, name: str) -> Any:
        return _get_old_name(self.__name__, name, stacklevel=4)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__") or not (new := _new_name(self.__name__, name)):
            super().__setattr__(name, value)
        else:
            setattr(import_module(new.partition(":")[0]), new.partition(":")[2], value)

    def __delattr__(self, name: str) -> None:
        module, _, attribute = str(_new_name(self.__name__, name)).partition(":")
        delattr(import_module(module), attribute)


class _OldAttribute:
    """A descriptor for the old name of a method or attribute. `new` is its new name, or an adapter's `module:name`."""

    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new

    def __get__(self, instance: object, owner: type) -> Any:
        warn(self._old, self._new)
        if ":" in self._new:
            return _resolve(self._new).__get__(instance, owner)
        return getattr(owner if instance is None else instance, self._new)

    def __set__(self, instance: object, value: object) -> None:
        warn(self._old, self._new)
        setattr(instance, self._new, value)


def _execute_and_add_old_names(execute: Callable[[ModuleType], None], module: ModuleType) -> None:
    execute(module)
    for key, new in RENAMED.items():
        home, _, name = key.partition(":")
        owner, _, attribute = name.rpartition(".")
        if home == module.__name__ and owner:
            setattr(getattr(module, owner), attribute, _OldAttribute(key, new))
        elif home == module.__name__:
            vars(module)["__getattr__"] = partial(_get_old_name, home)


class _Finder:
    """The finder and loader of old modules. It also adds old names to the modules that remain."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name in RENAMED:
            return ModuleSpec(name, self, is_package=_is_package(name))  # type: ignore[arg-type]
        spec: Any = PathFinder.find_spec(name, path) if name in _MODULES_WITH_OLD_NAMES else None
        if spec:
            spec.loader.exec_module = partial(_execute_and_add_old_names, spec.loader.exec_module)
        return spec  # type: ignore[no-any-return]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _OldModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        warn(module.__name__, RENAMED[module.__name__])


def install() -> None:
    sys.meta_path.insert(0, _Finder())
