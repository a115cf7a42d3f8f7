"""Members that one of the five changes took away.

In C++, to name one is a compile error. Here it is an AttributeError that says what to write.
"""

from typing import NoReturn


class removed:
    """A class attribute that is not there. ``instead`` is the advice that its error gives."""

    def __init__(self, instead: str) -> None:
        self.instead = instead

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type) -> NoReturn:
        message = f"{owner.__name__} has no {self.name}: {self.instead}"
        raise AttributeError(message, name=self.name)
