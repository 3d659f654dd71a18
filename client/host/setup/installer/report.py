"""What the installer tells the extension: log and progress lines, then one result or one failure."""

import json
import re
from typing import Literal

# The extension chooses its buttons by the kind.
Kind = Literal["python", "network", "package", "disk", "long-path", "model-folder", "other"]

_URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s]+@")


class Failure(Exception):
    def __init__(self, kind: Kind, message: str) -> None:
        super().__init__(message)
        self.kind = kind


def emit(**event: object) -> None:
    shown = {
        key: _URL_CREDENTIALS.sub("****@", value) if isinstance(value, str) else value
        for key, value in event.items()
    }
    print(json.dumps(shown), flush=True)
