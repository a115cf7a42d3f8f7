"""Methods that PyTorch would call on a user's subclass, and minitorch would not.

To ignore one would change what the program computes, so the class is refused when it is defined.
"""


def refuse_overrides(cls: type, **advice: str) -> None:
    """Each keyword names such a method, and says what to write in its place."""
    for name, instead in advice.items():
        if hasattr(cls, name):
            raise TypeError(
                f"{cls.__name__} defines {name}, which minitorch would never call: {instead}"
            )
