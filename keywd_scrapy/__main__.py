"""`python -m keywd_scrapy` is the `keywd` command."""

import sys

from keywd_scrapy.cli import main

if __name__ == "__main__":
    sys.exit(main())
