"""The command that runs the first test files of an answer, from where the user stands."""

from collections.abc import Collection, Sequence
from functools import cache, partial

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.asking.remarks import Remarks
from dsh_tool_lsp.code.languages.runners import RunnerCall, Specimen
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.sheet import snippets_matched
from dsh_tool_lsp.jobs.tests.shells import LOCAL_SHELL

_RUN_FIRST = 3


def note_commands(files: Files, remarks: Remarks, paths: Sequence[str]) -> None:
    """`paths` are test files, the likeliest first. It blocks."""
    first, read = list(dict.fromkeys(paths))[:_RUN_FIRST], cache(partial(_specimen, files))
    known: dict[str, RunnerCall] = {}
    for path in first:
        invocation = files.document(path).language.runners.invocation(read(path), files.premises, read)
        if invocation and _line(invocation, files):
            known[path] = invocation
    if not known:
        return
    line = " && ".join(_line(each, files) for each in _joined(known.values()))
    if len(known) == len(first):
        remarks.note(f"to run the first {'one' if len(first) == 1 else len(first)}: {line}")
    else:
        remarks.note(f"to run {len(known)} of the first {len(first)}: {line}")
        remarks.note(f"it is not known how to run {files.some_of(set(first) - set(known))}")
    for each in known.values():
        if each.caveat:
            remarks.note(each.caveat)


def _specimen(files: Files, path: str) -> Specimen:
    document = files.document(path).at_any_size()
    facts, matches = document.facts, list(snippets_matched(document, "runners.scm"))
    return Specimen(path, document.text, facts.imports, facts.declarations, facts.package, matches)


def _joined(invocations: Collection[RunnerCall]) -> list[RunnerCall]:
    picks: dict[RunnerCall, list[str]] = {}
    for each in invocations:
        if each.part_of not in invocations:
            picks.setdefault(each._replace(picks=()), []).extend(each.picks)
    return [each._replace(picks=tuple(dict.fromkeys(own))) for each, own in picks.items()]


def _line(invocation: RunnerCall, files: Files) -> str:
    """Empty if the shell cannot be given it."""
    picks = [invocation.list_option + ",".join(invocation.picks)] if invocation.list_option else invocation.picks
    words = [*invocation.words, *picks, *invocation.options]
    return LOCAL_SHELL.line(relative(invocation.folder, files.base), dict(invocation.variables), words)
