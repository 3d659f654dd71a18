"""A file's version, its `$schema`, and features that are newer than it."""

from collections.abc import Iterator

from attrs import evolve

from cuelight.rules.finding import Finding, Fix, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.schema.checked import CheckedFile, checked_files
from cuelight.rules.schema.explanations import label, node_at, place_for
from cuelight.rules.wording import lacks, listed, quoted
from cuelight.spec import catalog
from cuelight.spec.catalog import VERSION_KEYS, Kind
from cuelight.syntax.edits import add_member, replace_text
from cuelight.syntax.source import Edit


@rule("needs-newer-version", Severity.ERROR, checked_files)
def needs_newer_version(file: CheckedFile) -> Iterator[Finding]:
    """A file uses a feature that is newer than the version that it states.

    The message names the first version that has the feature. The fix raises the version and `$schema`
    together. `check --fix` applies it only when the newer schema accepts the rest of the file too.
    """
    if file.declared != file.version:
        return  # The missing or unknown version is the cause.
    for violation, version in file.newer_features:
        node = node_at(file.root, violation.path)
        if violation.keyword == "maxItems":
            feature = f"Having more than {violation.demand} items in {label(violation.path)}"
        else:
            feature = (
                label(violation.path) if violation.keyword == "additionalProperties" else quoted(node.text)
            )
        message = f"{feature} needs version {version} of the {file.kind}, and this one is {file.version}."
        if file.kind not in VERSION_KEYS:
            yield Finding(place_for(file.root, violation), f"{message} Raise the app's manifestVersion.")
            continue
        stated = Related(file.version_node.span, "The version is stated here.")
        yield Finding(
            place_for(file.root, violation), message, related=(stated,), fixes=upgrade(file, version)
        )


@rule("unknown-version", Severity.ERROR, checked_files)
def unknown_version(file: CheckedFile) -> Iterator[Finding]:
    """A file states a version for which there is no schema.

    A version that is newer than Cuelight's schemas gets one notice. The file is then held against the newest
    schema, and only evident misspellings are reported from it. Any other, such as `v1.1` or `1.8` without
    its `v`, is an error, and the fix changes it to the nearest version that exists.
    """
    node = file.version_node
    if (
        not node
        or node.unresolved
        or catalog.is_published(file.kind, file.declared)
        or file.is_of_another_kind
    ):
        return
    known = catalog.versions(file.kind)
    if file.is_too_new:
        message = f"Cuelight knows the {file.kind} up to {known[-1]}, so it checks this file by that version."
        yield Finding(node.span, message, severity=Severity.INFO)
        return
    written = quoted(node.text) if isinstance(node.value, str) else "This"
    choices = listed(known) if len(known) <= 10 else f'"{known[0]}" to "{known[-1]}", and "{catalog.PREVIEW}"'
    message = f"{written} is not a version of the {file.kind}. The versions are {choices}."
    same = next(
        (v for v in known if catalog.version_number(v) == catalog.version_number(str(node.value).lower())),
        None,
    )
    needed = [file.version, *(version for _, version in file.newer_features)]
    target = same or max(needed, key=lambda version: catalog.version_number(version) or (0, 0))
    fixes = (evolve(fix, safe=same is not None) for fix in upgrade(file, target))
    yield Finding(node.head, message, fixes=tuple(fixes))


@rule("schema-url", Severity.WARNING, checked_files)
def schema_url(file: CheckedFile) -> Iterator[Finding]:
    """A manifest's `$schema` is absent, or names another version than the file states.

    The service goes by the version. The toolkit and editors go by `$schema`, and the toolkit's validation
    stops without one. The fix writes the address that matches the version.
    """
    if not file.version_node or file.is_of_another_kind:
        return
    if not (catalog.is_published(file.kind, file.declared) or file.is_too_new):
        return
    node, url = file.root["$schema"], catalog.schema_url(file.kind, file.declared)
    if lacks(file.root, "$schema"):
        fix = Fix('Add "$schema"', (add_member(file.root, "$schema", url, first=True),), safe=True)
        message = 'There is no "$schema", which the toolkit needs in order to validate this file.'
        yield Finding(file.version_node.span, message, fixes=(fix,))
    elif (named := catalog.version_in_url(file.kind, node.text)) and named != file.declared:
        message = f'"$schema" names {named}, but the file states {file.declared}.'
        stated = Related(file.version_node.span, "The version is stated here.")
        fix = Fix(f'Point "$schema" at {file.declared}', (replace_text(node, url),), not file.is_too_new)
        # Where the content needs the version in the address, that one was meant.
        edits = () if node.expansion or file.newer_features else (fix,)
        yield Finding(node.span, message, related=(stated,), fixes=edits)


def upgrade(file: CheckedFile, version: str) -> tuple[Fix, ...]:
    """The fix that changes the file's version, unless a variable gives that."""
    node, url = file.version_node, file.root["$schema"]
    if node.expansion or url.expansion:
        return ()
    edits: list[Edit] = [replace_text(node, version)]
    if url.text:
        edits.append(replace_text(url, catalog.schema_url(file.kind, version)))
    before = {violation.path for violation in file.violations(file.version)}
    # An app manifest's version also decides the schema of its language files.
    alone = file.kind is not Kind.MANIFEST or not file.root["localizationInfo"]
    safe = alone and all(violation.path in before for violation in file.violations(version))
    return (Fix(f"Change the version to {version}", tuple(edits), safe),)
