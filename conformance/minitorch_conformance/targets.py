"""Finding the implementation under test. docs/conformance/targets.md is the contract."""

import functools
import importlib.util
import sys
import traceback
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from minitorch_conformance.errors import UsageError

REFERENCE = "minitorch"
MODELS = (
    "before:5127",
    "before:10478",
    "proposed:10478",
    "before:12766",
    "before:17991",
    "merged:17991",
    "before:28523",
)

_SUITE = Path(__file__).resolve().parent
# The reference is beside the suite when installed, and one folder up in a clone.
_REFERENCE_CODE = (
    _SUITE.parent / REFERENCE,
    _SUITE / "models",
    *([_SUITE.parents[1] / REFERENCE] if _SUITE.parent.name == "conformance" else []),
)


@dataclass(frozen=True)
class Target:
    """An implementation: `module` has `at`, `torch` and `std`."""

    module: Any
    # The reference or a model of it, where a missing name is a failure and not work to come.
    complete: bool = False
    python_only: bool = False
    # Where an outside target was found, and where it would keep its known divergences.
    location: Path | None = None
    divergences: Path | None = None
    # Where an outside target wants tensors made, to test a backend of its own.
    device: str | None = None


def load(name: str | None = None) -> Target:
    """A target by name or path. Only the reference and its models import minitorch."""
    if name in MODELS:
        return Target(_import(f"{__package__}.models.{name.replace(':', '_')}"), complete=True)
    if name == "torch":
        return Target(_import(f"{__package__}.real_pytorch"), python_only=True)
    if name is not None and Path(name).exists():
        return _outside(_import_path(Path(name).absolute()))
    if name in (None, REFERENCE):
        return Target(_import(f"{REFERENCE}.cpp"), complete=True)
    assert name is not None
    if not all(part.isidentifier() for part in name.split(".")) or name.endswith(".py"):
        known = ", ".join((REFERENCE, "torch", *MODELS))
        raise UsageError(
            f"no target {name!r}: give a module, a path that exists, or one of {known}"
        )
    sys.path.insert(0, str(Path.cwd()))
    return _outside(_import(name))


def _outside(module: ModuleType) -> Target:
    file = Path(module.__file__ or "")
    if file.name == "__init__.py":
        location, divergences = file.parent, file.with_name("divergences.toml")
    else:
        location, divergences = file, file.with_name(f"{file.stem}.divergences.toml")
    has_cpp = (location / "cpp").is_dir() or (location / "cpp.py").is_file()
    if has_cpp and not hasattr(module, "at"):
        module = _import(f"{module.__name__}.cpp")  # laid out as minitorch is
    if location.is_relative_to(_SUITE / "models") or location in _REFERENCE_CODE:
        return Target(module, complete=True)
    device = getattr(module, "DEVICE", None)
    return Target(module, location=location, divergences=divergences, device=device and str(device))


def _import_path(path: Path) -> ModuleType:
    """Import a file or a package under its own name, ahead of anything installed."""
    path = path.parent.resolve() / path.name if path.name != ".." else path.resolve()
    if path.name == "__init__.py":
        path = path.parent
    file = path / "__init__.py" if path.is_dir() else path
    if not file.is_file() or file.suffix != ".py":
        raise UsageError(f"{path} is not a .py file, nor a folder with an __init__.py")
    root = path.parent
    while (root / "__init__.py").exists():
        root = root.parent
    sys.path.insert(0, str(root))
    names = (path if path.is_dir() else path.with_suffix("")).relative_to(root).parts
    for depth, part in enumerate(names, 1):
        name, place = (
            ".".join(each.replace(".", "_") for each in names[:depth]),
            root.joinpath(*names[:depth]),
        )
        own = file if depth == len(names) else place / "__init__.py"
        module = _import(name, own if "." in part else None)
    if Path(getattr(module, "__file__", None) or "") != file:
        raise UsageError(f"Python already has a module {module.__name__}: rename {path}")
    return module


def _import(name: str, file: Path | None = None) -> ModuleType:
    """``file`` is needed if its name has a dot, which Python would read as the end of a package."""
    try:
        if file is None or name in sys.modules:
            return importlib.import_module(name)
        spec = importlib.util.spec_from_file_location(name, file)
        assert spec is not None and spec.loader is not None
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module
    except ModuleNotFoundError as error:
        raise UsageError(
            f"cannot import the target: {error}. Install that module, or give --target a path"
        ) from None
    except (Exception, SystemExit) as error:
        cause = "".join(traceback.format_exception(error, limit=-1)[1:])
        raise UsageError(f"importing {name} failed:\n{cause.rstrip()}") from None


def borrows_the_reference() -> bool:
    """Whether this process has imported any of the reference's code, under whatever name."""
    files = (vars(m).get("__file__") for m in list(sys.modules.values()) if type(m) is ModuleType)
    return any(_is_reference_code(file) for file in files if file)


@functools.cache
def _is_reference_code(file: str) -> bool:
    return any(Path(file).resolve().is_relative_to(folder) for folder in _REFERENCE_CODE)
