"""`$ref`s that Copilot cannot follow."""

from collections.abc import Iterator

from cuelight.project.openapi import ApiSpec
from cuelight.project.schemas import MAX_REF_CHAIN, ref_target
from cuelight.rules.finding import Finding, Severity
from cuelight.rules.openapi.reach import UsedPart, objects_under, used_parts
from cuelight.rules.registry import rule
from cuelight.rules.subjects import apis
from cuelight.rules.wording import place_of, quoted, respell_at, unknown_name


@rule("broken-ref", Severity.ERROR, apis)
def broken_ref(api: ApiSpec) -> Iterator[Finding]:
    """A `$ref` leads to nothing, which makes the description invalid.

    The fix corrects a misspelt name.
    """
    root = api.document.root
    works: dict[str, bool] = {}
    for node in objects_under(root):
        ref = node.value.get("$ref")
        if ref is None or not ref.text.startswith("#") or ref.unresolved:
            continue
        if ref.text not in works:
            works[ref.text] = bool(ref_target(root, ref.text))
        if not works[ref.text]:
            holder, _, name = ref.text.rpartition("/")
            choices = ref_target(root, holder).members
            respell = respell_at(place_of(ref, name, len(holder) + 1))
            yield unknown_name(ref.span, f"{quoted(ref.text)} does not exist.", name, choices, respell)


@rule("external-ref", Severity.WARNING, used_parts)
def external_ref(part: UsedPart) -> Iterator[Finding]:
    """An operation of the agent has a `$ref` to another file or to a URL.

    Only the description itself is packaged, so Copilot cannot follow it. Copy the target into `components`.
    """
    for node in part.walk[0]:
        ref = node.value.get("$ref")
        if ref is not None and ref.text and not ref.text.startswith("#"):
            yield Finding(ref.span, f"{quoted(ref.text)} is in another file, and only this one is packaged.")


@rule("circular-ref", Severity.WARNING, used_parts)
def circular_ref(part: UsedPart) -> Iterator[Finding]:
    """A schema that the agent uses contains itself, directly or through others.

    Microsoft lists circular references as unsupported. Describe the inner value with a schema of its own that
    stops there, or by its id alone.
    """
    for ref in part.walk[1]:
        name = ref.text.rpartition("/")[2]
        yield Finding(
            ref.span,
            f"This makes {quoted(name)} contain itself, and Copilot does not support circular references.",
        )


@rule("long-ref-chain", Severity.WARNING, used_parts)
def long_ref_chain(part: UsedPart) -> Iterator[Finding]:
    """A `$ref` leads through a chain of 32 or more, which is past Cuelight's limit.

    What it stands for is neither checked nor mocked. Point it at the schema itself.
    """
    for node in part.walk[0]:
        if "$ref" not in node.value:
            continue
        chain = [node]
        while "$ref" in chain[-1].members and len(chain) <= MAX_REF_CHAIN:
            chain.append(ref_target(part.root, chain[-1]["$ref"].text))
        # A chain that comes back to itself is a circular reference.
        if len(set(chain)) > MAX_REF_CHAIN and chain[-1]:
            message = (
                f"This leads through {MAX_REF_CHAIN} references or more, which is past Cuelight's limit."
            )
            yield Finding(node["$ref"].span, message)
            return
