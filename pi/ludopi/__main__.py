"""The `ludopi` program."""

import sys

from ludopi.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
