"""The one error that the command reports without a traceback."""


class UsageError(Exception):
    """The request cannot be carried out. The message names the cause and the way out."""
