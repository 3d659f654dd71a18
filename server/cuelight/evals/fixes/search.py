"""Tries each candidate on a copy of the project, exactly as it would be applied."""

import asyncio
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from difflib import unified_diff
from pathlib import Path
from typing import Final

from attrs import frozen

from cuelight.evals.errors import SuiteError
from cuelight.evals.fixes import candidates
from cuelight.evals.fixes.candidates import Descriptions, Miss, Rewording
from cuelight.evals.fixes.placing import edit_for
from cuelight.evals.results import Step, StepResult, SuiteRun
from cuelight.evals.runner import Runner, agent_of
from cuelight.orchestrator.wording import counted, shortened
from cuelight.project.model import Action, Project
from cuelight.project.workspace import Workspace
from cuelight.reasoners.transport import Transport
from cuelight.rules.engine import check_project
from cuelight.rules.finding import Severity
from cuelight.syntax.source import Edit, apply_edits

MAX_CANDIDATES: Final = 20
MAX_FIXES: Final = 3


@frozen
class Fix:
    title: str
    description: str
    """The new text."""
    detail: str
    edit: Edit

    @property
    def after(self) -> str:
        return apply_edits(self.edit.span.source.text, [self.edit])

    def diff(self, name: str) -> str:
        before, after = self.edit.span.source.text.splitlines(), self.after.splitlines()
        return "\n".join(unified_diff(before, after, name, name, n=1, lineterm=""))


@frozen
class Verdict:
    message: str
    fixes: tuple[Fix, ...] = ()


class FixSearch:
    """For one snapshot. `buffers` are the unsaved texts that it was read from."""

    def __init__(
        self,
        runner: Runner,
        project: Project,
        writer: Transport | None = None,
        buffers: Mapping[Path, str] | None = None,
        earlier: Mapping[str, Descriptions] | None = None,
    ) -> None:
        self._runner = runner
        self._project = project
        self._writer = writer
        self._buffers = dict(buffers or {})
        self._earlier = dict(earlier or {})
        self._copy = Workspace([project.root], project.environment.name)
        self._baseline: SuiteRun | None = None

    async def find(self, goal: Sequence[Step], progress: Callable[[str], None] = lambda _: None) -> Verdict:
        """The edits after which `goal` passes, and every other test and starter goes where it did."""
        await self._runner.prepare(self._project, goal)
        failures = [played for played in await self._runner.play(self._project, goal) if played.differences]
        if not failures:
            return Verdict("It goes where it should, so there is nothing to fix.")
        miss = Miss.of(agent_of(self._project), failures[0])
        names_no_function = len(miss.wanted) < len(failures[0].lost)
        if names_no_function or not failures[0].misrouted:
            causes = " ".join(reason.message for reason in failures[0].reasons)
            return Verdict(f"No edit to a function's description would mend this. {causes}")
        trials = await self._trials(miss)
        fixes: list[Fix] = []
        setbacks: Counter[str] = Counter()
        for number, (rewording, edit) in enumerate(trials, 1):
            progress(f"Trying edit {number} of {len(trials)}")
            outcome = await self._try(rewording, edit, goal)
            if isinstance(outcome, Fix):
                fixes.append(outcome)
            else:
                setbacks[outcome] += 1
            if len(fixes) == MAX_FIXES:
                break
        if fixes:
            return Verdict(f"{counted(len(fixes), 'edit')} would mend it and break nothing.", tuple(fixes))
        return Verdict(self._none_works(setbacks))

    async def _trials(self, miss: Miss) -> list[tuple[Rewording, Edit]]:
        project, agent = self._project, agent_of(self._project)
        earlier = self._earlier
        if any(path.is_relative_to(project.root) for path in self._buffers):
            saved = await asyncio.to_thread(self._read, {})
            on_disk = candidates.descriptions_of(saved.agent if saved else None)
            earlier = {"as it was last saved": on_disk, **earlier}
        rewordings = list(candidates.restorations(agent, miss, earlier))
        if self._writer:
            rewordings += await candidates.written_by(self._writer, project, agent, miss)
        else:
            rewordings += candidates.built_in(agent, miss)
        distinct: dict[object, tuple[Rewording, Edit]] = {}
        for rewording in rewordings:
            if rewording.text != rewording.subject.description and (edit := edit_for(project, rewording)):
                distinct.setdefault((rewording.subject, rewording.text), (rewording, edit))
        return list(distinct.values())[:MAX_CANDIDATES]

    async def _try(self, rewording: Rewording, edit: Edit, goal: Sequence[Step]) -> Fix | str:
        """The fix, or what was wrong with it."""
        text = apply_edits(edit.span.source.text, [edit])
        edited = await asyncio.to_thread(self._read, self._buffers | {edit.span.path: text})
        if not edited or not _holds(edited, rewording):
            return "could not be written into the file"
        await self._runner.prepare(edited, goal)
        played = await self._runner.play(edited, goal, explained=False)
        if any(step.differences for step in played):
            routed = not any(step.misrouted for step in played)
            return "reached the right function, but still failed the test" if routed else "did not mend it"
        if await asyncio.to_thread(lambda: _faults(edited) > _faults(self._project)):
            return "mended it but caused a diagnostic"
        self._baseline = self._baseline or await self._runner.run(self._project, survey=True)
        after = await self._runner.run(edited, survey=True)
        if [step.step.prompt for step in after.steps] != [step.step.prompt for step in self._baseline.steps]:
            raise SuiteError("The project's files changed during the search. Try again.")
        pairs = list(zip(self._baseline.steps, after.steps, strict=True))
        aimed_at = {step.prompt for step in goal if step.expected}
        for old, new in pairs:
            if _is_broken(old, new, aimed_at):
                return f'mended it but broke "{shortened(old.step.prompt, 60)}"'
        others = sum(
            bool(o.differences and not n.differences) and o.step.prompt not in aimed_at for o, n in pairs
        )
        subject = rewording.subject
        detail = f"The text is {rewording.origin}. Replayed {counted(len(pairs), 'prompt')}"
        detail += f" ({after.reasoner}): none broke{f', and {others} more passed' if others else ''}."
        name = f"the action {subject.id}" if isinstance(subject, Action) else subject.name
        return Fix(f"Reword {name}", rewording.text, detail, edit)

    def _read(self, buffers: Mapping[Path, str]) -> Project | None:
        for path in {*self._copy.files.buffers, *buffers}:
            if path.is_relative_to(self._project.root):
                self._copy.set_buffer(path, buffers.get(path))
        return next(
            (project for project in self._copy.projects() if project.entry == self._project.entry), None
        )

    def _none_works(self, setbacks: Counter[str]) -> str:
        advice = "" if self._writer else " A language model, chosen as the reasoner, may write better ones."
        if not setbacks:
            return f"Found no edit that reads as a description, so none was tried.{advice}"
        listed = "; ".join(f"{count} {setback}" for setback, count in setbacks.most_common())
        return f"No edit works. Of {setbacks.total()} tried, {listed}.{advice}"


def _holds(edited: Project, rewording: Rewording) -> bool:
    """Whether the loader reads the new text where the old one was."""
    subject, agent = rewording.subject, edited.agent
    if agent is None:
        return False
    if isinstance(subject, Action):
        return any(a.id == subject.id and a.description == rewording.text for a in agent.actions)
    return candidates.descriptions_of(agent).get(subject.key, "").strip() == rewording.text.strip()


def _is_broken(old: StepResult, new: StepResult, aimed_at: set[str]) -> bool:
    """A prompt that expects nothing counts too, if it used to reach something and now goes elsewhere."""
    if old.step.expected:
        return bool(new.differences and not old.differences) or (new.misrouted and not old.misrouted)
    moved = bool(old.outcome.route) and old.outcome.route != new.outcome.route
    return moved and old.step.prompt not in aimed_at


def _faults(project: Project) -> int:
    return sum(f.severity in (Severity.ERROR, Severity.WARNING) for f in check_project(project))
