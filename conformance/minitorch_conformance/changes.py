"""The five upstream changes, and the PyTorch releases on either side of each."""

from dataclasses import dataclass

RELEASES = ("1.0.1", "1.1.0", "1.3.1", "1.4.0", "2.13.0")
TODAY = RELEASES[-1]


@dataclass(frozen=True)
class Change:
    number: int
    name: str
    idea: str
    merged: str
    # The last release without the change (None: none can be obtained) and the first with it.
    release_before: str | None
    release_after: str
    caveat: str = ""

    @property
    def url(self) -> str:
        return f"https://github.com/pytorch/pytorch/pull/{self.number}"


CHANGES = {
    change.number: change
    for change in (
        Change(
            5127,
            "Variable",
            "A Variable hides its autograd state behind an interface, and factories make it.",
            "February 2018",
            None,
            "1.0.1",
            'Each "before" was read from an undated copy of variable.h that predates the change, '
            "so a difference may belong to a neighbouring change.",
        ),
        Change(
            10478,
            "Device and Backend",
            "Where data lives does not depend on which kernels serve it.",
            "August 2018",
            None,
            "1.0.1",
        ),
        Change(
            12766,
            "dtype()",
            "An element type is an open set; the closed enum is what code switches on.",
            "October 2018",
            None,
            "1.0.1",
        ),
        Change(
            17991,
            "type()",
            "What dispatches is apart from what users inspect.",
            "April 2019",
            "1.0.1",
            "1.1.0",
        ),
        Change(
            28523,
            "tensor()",
            "The constructor takes shape and dtype from its data.",
            "October 2019",
            "1.3.1",
            "1.4.0",
        ),
    )
}
