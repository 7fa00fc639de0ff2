"""`python -m occamtree`, which is the same as the `occamtree` command."""

import sys

from occamtree.cli import console_main

if __name__ == "__main__":
    sys.exit(console_main())
