"""Members that one of the five changes took away.

In C++, to name one is a compile error. Here it is an AttributeError that says what to write.
"""

from typing import Any, NoReturn


class _Removed:
    def __init__(self, instead: str) -> None:
        self.instead = instead

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type) -> NoReturn:
        message = f"{owner.__name__} has no {self.name}: {self.instead}"
        raise AttributeError(message, name=self.name)


def removed(instead: str) -> Any:
    """A class attribute that is not there, with advice."""
    return _Removed(instead)
