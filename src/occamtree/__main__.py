import sys

from occamtree.cli import main

sys.exit(main())
