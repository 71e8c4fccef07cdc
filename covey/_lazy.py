"""Names that are imported on first use, so that `import covey` loads no heavy library."""

import warnings
from collections.abc import Callable
from importlib import import_module
from typing import Any


def exports(
    package: dict[str, Any], modules: dict[str, list[str]]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """The `__getattr__` and `__dir__` of a package that offers these modules' names."""
    homes = {name: module for module, names in modules.items() for name in names}

    def load(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package['__name__']!r} has no attribute {name!r}")
        with warnings.catch_warnings():  # numpy and scipy add filters when they are imported
            package[name] = getattr(import_module(homes[name]), name)
        return package[name]

    return load, lambda: sorted({*package, *homes})
