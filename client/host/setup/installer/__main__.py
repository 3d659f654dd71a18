"""Installs the server for the extension: `python -I THIS_FOLDER server|model-size|model STORAGE`.

The extension puts this folder, the wheel and constraints.txt together. Only the standard library is used.
Standard output is JSON Lines (see report.py). Closing standard input cancels.
"""

import sys

# This file alone has to run on an old Python, to be able to say so.
if sys.version_info < (3, 11):
    version = ".".join(map(str, sys.version_info[:2]))
    print('{"failure": "python", "message": "It is Python ' + version + '."}')
    sys.exit(1)

from commands import main

sys.exit(main())
