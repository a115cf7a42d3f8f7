"""`python -m minitorch_conformance`: the same as the `minitorch-conformance` command."""

import sys

from minitorch_conformance.cli import main

if __name__ == "__main__":
    sys.exit(main())
