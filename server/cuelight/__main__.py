import sys

from cuelight.cli.main import main

sys.exit(main())
