"""What the answer says of a move of declarations, beside its patch."""

from collections.abc import Collection, Mapping

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.remarks import Remarks, some_of
from dsh_tool_lsp.code.index.resolver import Link
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.statements import marks_of
from dsh_tool_lsp.jobs.moving.declarations.cautions import (
    is_patching,
    mocks_of,
    that_name_the_module,
    warn_of_its_place,
)
from dsh_tool_lsp.jobs.moving.declarations.writing import Late, Writing
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason, Verdict
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.unwritten.needs import Need
from dsh_tool_lsp.meaning.unwritten.unwritten import Unwritten
from dsh_tool_lsp.states.manuscript import Manuscript

_MAX_NAMED = 10
_LATE_IN_WORDS = {
    Late.OF_THE_OLD_FILE: "the moved code imports from its old file",
    Late.IN_THE_OLD_FILE: "the old file imports the moved code",
    Late.OF_THE_PROJECT: "the moved code imports from the project",
}


def remark_on_the_move(remarks: Remarks, writing: Writing, manuscript: Manuscript, late: Late) -> None:
    """It blocks."""
    files, home = writing.files, writing.cargo.home
    is_loaded = writing.is_loaded_by_home(late)
    warn_of_its_place(files, remarks, writing.cargo, writing.destination, is_loaded=is_loaded)
    cure = what_could_go_along(writing)
    if late is not Late.NONE:
        remarks.note(f"so that no cycle closes at load, {_LATE_IN_WORDS[late]} only where it is used{cure}")
    elif is_loaded and any(each.is_of_home and not each.is_only_a_type for each in writing.needs.imports):
        remarks.note(f"the two files import each other, which works in either order of loading{cure}")
    if offered := writing.newly_offered():
        remarks.note(f"{files.name_of(home.path)} now exports {some_of(offered)}")
    left = marks_of(manuscript.document(home.path))
    if set(left.tops) <= set(left.head):
        remarks.note(f"no code is left in {files.name_of(home.path)}")


async def warn_of_unseen_users(inquiry: Inquiry, writing: Writing, late: Late) -> None:
    """Those that look for it in its old file, and write its name nowhere."""
    statements, own = writing.cargo.home.language.statements, writing.cargo.declarations
    is_taken_back = await in_thread(lambda _: writing.is_loaded_by_home(late))
    if statements.shares_names_in_folder or (is_taken_back and statements.offers_its_imports):
        return
    needs = [Need.DECLARED_ENTRY, Need.LOADED, *([Need.PICKED] if statements.offers_its_imports else [])]
    found = await Unwritten(inquiry, inquiry.budget.half()).why_needed([(each,) for each in own], needs)
    for symbol, _, ground in found.items[:1]:
        inquiry.remarks.warn(f"{symbol[0].name} {ground.told(inquiry.files, symbol)}; that would not follow")
    inquiry.remarks.gaps |= found.gaps


def what_could_go_along(writing: Writing) -> str:
    left_behind = [each.name for each in writing.needs.imports if each.is_of_home]
    return (
        f"; it needs {some_of(left_behind, _MAX_NAMED)} of its old file, which can move with it" if left_behind else ""
    )


def uses_left_behind(
    writing: Writing, verdicts: Mapping[Occurrence, Verdict], links: Collection[Link], writers: Collection[Document]
) -> dict[Occurrence, Possible]:
    """It blocks."""
    files, cargo, redirection = writing.files, writing.cargo, writing.redirection
    possible = that_name_the_module(files, cargo, verdicts, links)
    for place in list(possible):
        if any(each.path == place.path and each.start <= place.start < each.end for each in redirection.followed):
            del possible[place]
    spared = writing.spared[cargo.home.path]
    replaced = (place for name in writing.needs.names for place in spared.named_through_it(name))
    patched = [each for each in replaced if each.role.assigned or is_patching(each)]
    return (
        possible
        | redirection.unpatched
        | dict.fromkeys([*patched, *mocks_of(files, cargo, writers)], Possible(Reason.PATCHED))
    )
