"""What the servers and the project's checkers find wrong now, and did not before the change."""

from collections.abc import Sequence
from functools import partial

from dsh_lsp import Server
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.checking import Outlook
from dsh_tool_lsp.code.index.index import Scope
from dsh_tool_lsp.code.languages.catalogue import last_extension
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.problems.dating import Dating
from dsh_tool_lsp.meaning.problems.history import History
from dsh_tool_lsp.meaning.problems.outcomes import Outcome
from dsh_tool_lsp.meaning.problems.panel import Brief, ask_outlook, check_with_all
from dsh_tool_lsp.meaning.problems.touched import Touched, touched_by
from dsh_tool_lsp.states.checked_files import languages_of
from dsh_tool_lsp.states.compare import Difference, Edit


async def launch_checkers(inquiry: Inquiry, changes: Difference) -> None:
    """Before all else, as they take the longest."""
    for checker in (each for each in inquiry.files.all_servers if each.is_checker):
        if not _is_out_of_reach(inquiry.files, checker, changes):
            request = Outlook(checker.name, inquiry.files.workspace, launches=True)
            await ask_outlook(inquiry.servers, inquiry.budget, request)


async def news(inquiry: Inquiry, history: History) -> tuple[Touched, Sequence[Outcome]]:
    """What the changes have touched, and what each check finds."""
    touched = await touched_by(inquiry.files, inquiry.index, inquiry.budget, history.changes)
    brief_for, dated = partial(_brief_for, inquiry, touched, history), partial(_dated, inquiry.files, touched, history)
    return touched, await check_with_all(inquiry, brief_for, dated)


async def _brief_for(inquiry: Inquiry, touched: Touched, history: History, server: Server) -> Brief:
    changes, generated = history.changes, history.generated_for(server)
    if not generated and _is_out_of_reach(inquiry.files, server, changes):
        return Brief()
    scope = Scope(("checked by", server.name), lambda path: server in inquiry.files.checkers_of(path))
    served = dict.fromkeys(filter(inquiry.selection.wants, (await inquiry.index.paths(scope)).items))
    pointed = [path for path in (*changes.edits, *(() if server.is_linter else touched.users)) if path in served]
    likely = (each.path for each in touched.importers if each.path in served)
    paths = list(dict.fromkeys([*pointed, *likely, *served]))
    importing_anew = await in_thread(lambda _: {each.path for each in changes.edits.values() if _imports_anew(each)})
    changed, at_risk = {*changes.paths, *generated}, {*changes.edits, *touched.users_at_run_time}
    return Brief(paths, frozenset(pointed), changed, at_risk, touched.orphans, importing_anew, touched.behind_output)


def _imports_anew(edit: Edit) -> bool:
    old, new = ({each.module for each in side.facts.imports} if side else set() for side in (edit.old, edit.new))
    return bool(new - old)


async def _dated(files: Files, touched: Touched, history: History, outcome: Outcome) -> Outcome:
    if outcome.failure or not outcome.request.paths:
        return outcome
    dating = Dating(files, history.changes, touched, outcome)
    past = await history.past(outcome, await in_thread(lambda _: dating.wanted()))
    return await in_thread(partial(dating.dated, past))


def _is_out_of_reach(files: Files, server: Server, changes: Difference) -> bool:
    """Whether all that has changed is code of other languages, which its own cannot name or build."""
    languages = languages_of(files, server)
    families = {each.family for each in languages}
    built_from = {extension for each in languages for extension in each.built_from}

    def is_foreign(document: Document | None) -> bool:
        if document is None or not document.language.syntax.grammar or server in files.checkers_of(document.path):
            return False
        is_named_by_it = not server.extension_to_language.keys().isdisjoint(document.language.named_in)
        is_kin = is_named_by_it or last_extension(document.path) in built_from
        return document.language.family not in families and not is_kin

    return bool(changes.edits) and not changes.others and all(is_foreign(each.new) for each in changes.edits.values())
