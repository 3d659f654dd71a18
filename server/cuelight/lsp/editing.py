"""Hover, completion, navigation, rename and quick fixes, translated for the protocol."""

from lsprotocol import types

from cuelight.ide import navigation
from cuelight.ide.completion import MOST_COMPLETIONS, Completion, complete
from cuelight.ide.hover import hover
from cuelight.lsp.advisor import Advisor
from cuelight.lsp.diagnostics import Publisher
from cuelight.lsp.protocol import Refusal
from cuelight.lsp.server import CuelightServer, path_of

_KINDS = {
    "function": types.CompletionItemKind.Function,
    "file": types.CompletionItemKind.File,
    "variable": types.CompletionItemKind.Variable,
    "key": types.CompletionItemKind.Constant,
    "field": types.CompletionItemKind.Field,
    "value": types.CompletionItemKind.Value,
}


def register(server: CuelightServer, publisher: Publisher, advisor: Advisor) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hovered(params: types.HoverParams) -> types.Hover | None:
        found = await server.at_position(
            params.text_document,
            params.position,
            lambda at: hover(at, advisor.insights.get(at.project.entry)),
        )
        if found is None:
            return None
        return types.Hover(
            types.MarkupContent(types.MarkupKind.Markdown, found.markdown), server.range(found.span)
        )

    @server.feature(
        types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=list("\"'{[.$/"))
    )
    async def completions(params: types.CompletionParams) -> types.CompletionList:
        found: list[Completion] = (
            await server.at_position(params.text_document, params.position, complete) or []
        )
        ranges = {span: server.range(span) for span in {completion.replaces for completion in found}}
        items = [
            types.CompletionItem(
                completion.label,
                kind=_KINDS[completion.kind],
                detail=completion.detail or None,
                text_edit=types.TextEdit(ranges[completion.replaces], completion.label + completion.closing),
            )
            for completion in found
        ]
        return types.CompletionList(len(items) >= MOST_COMPLETIONS, items)

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definitions(params: types.DefinitionParams) -> list[types.Location]:
        spans = await server.at_position(params.text_document, params.position, navigation.definitions)
        return [server.location(span) for span in spans or ()]

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    async def references(params: types.ReferenceParams) -> list[types.Location]:
        spans = await server.at_position(params.text_document, params.position, navigation.references)
        return [server.location(span) for span in spans or ()]

    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    async def prepare_rename(params: types.PrepareRenameParams) -> types.Range | None:
        span = await server.at_position(params.text_document, params.position, navigation.renamable)
        return server.range(span) if span else None

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    async def rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
        try:
            edits = await server.at_position(
                params.text_document, params.position, lambda at: navigation.rename(at, params.new_name)
            )
        except navigation.CannotRename as error:
            raise Refusal(str(error)) from error
        return server.workspace_edit(edits) if edits else None

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    async def quick_fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
        path = path_of(params.text_document.uri)
        await publisher.settled()
        return [
            types.CodeAction(
                fix.title,
                types.CodeActionKind.QuickFix,
                [publisher.diagnostic(finding)],
                is_preferred=fix.safe,
                edit=server.workspace_edit(fix.edits),
            )
            for finding in (publisher.findings_in(path) if path else ())
            if finding.fixes and _overlap(server.range(finding.span), params.range)
            for fix in finding.fixes
        ]


def _overlap(first: types.Range, second: types.Range) -> bool:
    return first.start <= second.end and second.start <= first.end
