"""A request as a curl command for a POSIX shell."""

import json
import shlex
from urllib.parse import urlencode

from cuelight.orchestrator.card import Request
from cuelight.orchestrator.headers import FORM, MULTIPART, media_type
from cuelight.orchestrator.wording import as_text
from cuelight.syntax.tree import Json


def form_fields(body: dict[str, Json]) -> list[tuple[str, str]]:
    """An array repeats its field, and an object goes as JSON."""
    return [
        (name, as_text(item))
        for name, value in body.items()
        for item in (value if isinstance(value, list) else [value])
    ]


def body_text(request: Request) -> str:
    """A body that is not a form."""
    is_json = "json" in media_type(request.headers)
    return json.dumps(request.body, ensure_ascii=False) if is_json else as_text(request.body)


def curl_command(request: Request) -> str:
    kind = media_type(request.headers)
    method = ["--head"] if request.method == "HEAD" else ["--request", request.method]
    options = [["curl", "--globoff", "--compressed", *method], ["--url", request.url]]
    for name, value in request.headers.items():
        # curl writes a multipart boundary itself, and would read a header that starts with @ from a file.
        if not (kind == MULTIPART and name.lower() == "content-type") and not name.startswith("@"):
            options.append(["--header", f"{name}: {value}" if value else f"{name};"])
    if kind == MULTIPART and isinstance(request.body, dict):
        options += [["--form-string", f"{name}={value}"] for name, value in form_fields(request.body)]
    elif kind == FORM and isinstance(request.body, dict):
        options.append(["--data-raw", urlencode(form_fields(request.body))])
    elif request.body is not None:
        options.append(["--data-raw", body_text(request)])
    return " \\\n  ".join(map(shlex.join, options))
