"""The texts in language files, and the list of those files."""

from collections.abc import Iterator

from cuelight.project.model import Project
from cuelight.project.references import Role
from cuelight.rules.finding import Finding, Related, Severity
from cuelight.rules.localization.keys import localized
from cuelight.rules.registry import rule
from cuelight.rules.schema.checked import schema_of
from cuelight.rules.subjects import app_manifests, is_known_text, manifests, projects, select
from cuelight.rules.wording import quoted, repeated
from cuelight.spec.validator import schema_at
from cuelight.syntax.tree import Document


@rule("invalid-translation", Severity.ERROR, projects)
def invalid_translation(project: Project) -> Iterator[Finding]:
    """A key's text is not a string, or in another language is blank or longer than its place allows.

    The default language's texts are checked where the keys are used.
    """
    languages = project.with_role(Role.LANGUAGE)
    for language in languages:
        for name, text in language.root["localizationKeys"].members.items():
            if not isinstance(text.value, str):
                yield Finding(text.head, f"The text of {quoted(name)} must be a string.")
    for manifest in manifests(project) if languages else ():
        for name, path, use in localized(manifest):
            steps = [0 if step == "*" else step for step in path.split(".")]
            limit = schema_at(schema_of(project, manifest) or {}, None, steps).get("maxLength")
            related = (Related(use.span, "The key is used here."),)
            for text in (
                d.root["localizationKeys"][name] for d in languages if d is not project.default_language
            ):
                if is_known_text(text) and not text.revealed.strip():
                    yield Finding(text.span, f"The text of {quoted(name)} is blank.", related=related)
                elif is_known_text(text) and limit and len(text.revealed) > limit:
                    message = (
                        f"This text has {len(text.revealed):,} characters, "
                        f"and {quoted(steps[-1])} takes {limit:,}."
                    )
                    yield Finding(text.span, message, related=related)


@rule("duplicate-language", Severity.WARNING, app_manifests)
def duplicate_language(app: Document) -> Iterator[Finding]:
    """A language is listed twice in `additionalLanguages`, so only one of its files can apply."""
    tags = select(app.root, "localizationInfo.additionalLanguages.*.languageTag")
    return repeated(tags, "The language {} is already listed.", fold_case=True)
