"""Names the cause of a failed step from what it printed, since pip's exit status is 1 for all of them."""

import re

from report import Failure

_DISK = re.compile(r"No space left|not enough space|Disk quota|Errno 28\]|WinError 112\]|os error 28", re.I)
_LONG_PATH = re.compile(r"Long Path support|WinError 206\]")
_CERTIFICATE = re.compile(r"CERTIFICATE_VERIFY_FAILED|ssl-verification-failed")
_NETWORK = re.compile(
    r"connection broken|Connect(ion)?(Error|Timeout)|connection[- ](failed|refused|reset|timeout)|ProxyError"
    r"|failed to connect|timed out|LocalEntryNotFound|internet connection|incomplete-download",
    re.I,
)
_NO_PACKAGE = re.compile(r"No matching distribution found for ([\w.-]+)")


def diagnose(output: str, source: str) -> Failure:
    """`source` is where the step was downloading from, in words for the user."""
    if _DISK.search(output):
        return Failure("disk", "The disk is full. Free some space, then retry.")
    if _LONG_PATH.search(output):
        return Failure("long-path", "A file's path is too long for Windows. Turn on long paths, then retry.")
    if _CERTIFICATE.search(output):
        return Failure(
            "network", f"The certificate of {source} is not trusted. A proxy may have replaced it."
        )
    # After failing to connect, pip goes on to say that it found no such package.
    if _NETWORK.search(output):
        return Failure("network", f"There is no connection to {source}. Check your network or proxy.")
    if missing := _NO_PACKAGE.search(output):
        return Failure("package", f"There is no {missing[1]} for this Python and machine in {source}.")
    lines = output.strip().splitlines() or ["A step ended without saying why."]
    errors = [line.removeprefix("ERROR: ") for line in lines if line.startswith("ERROR: ")]
    return Failure("other", errors[0] if errors else lines[-1])
