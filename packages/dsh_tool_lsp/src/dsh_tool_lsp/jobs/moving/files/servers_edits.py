"""What a server would change for a move, held against what the index has found."""

from pathlib import Path

from dsh_lsp import ErrorCode, LspError
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.renaming import MoveFiles, Replacement
from dsh_tool_lsp.asking.remarks import cause_of
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation
from dsh_tool_lsp.code.languages.relocating.sheets import module_snippet
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence, by_document
from dsh_tool_lsp.jobs.moving.paths import Followers
from dsh_tool_lsp.meaning.inquiry import Inquiry


async def add_what_servers_find(inquiry: Inquiry, move: Relocation, followers: Followers) -> None:
    """The proof covers a patch with or without a server's part, so one that fails is worth only a note."""
    files, moves = inquiry.files, tuple((Path(old), Path(new)) for old, new in move.roots.items())
    sources = await in_thread(lambda _: list(filter(None, (files.source(files.document(each)) for each in move.files))))
    replacements = list[Replacement]()
    for source in {inquiry.servers.of(each).name: each for each in sources}.values():
        try:
            found = await inquiry.servers.ask_aside(MoveFiles(source, moves), inquiry.budget.half())
            replacements += found.replacements
        except LspError as error:
            if error.code is not ErrorCode.UNSUPPORTED_OPERATION:
                inquiry.remarks.note(f"only the index says what must follow: {cause_of(error)}")
    if added := await in_thread(lambda _: _added(files, move, followers, replacements)):
        inquiry.remarks.note(f"the server found that more must follow: {files.some_lines(added)}")


def _added(files: Files, move: Relocation, followers: Followers, replacements: list[Replacement]) -> list[Occurrence]:
    """Two ways to mend one import must not be mixed. Where they might be, only a module's whole name is taken."""
    back, texts = {new: old for old, new in move.files.items()}, dict[Occurrence, str]()
    for each in replacements:
        if (path := files.path_of(each.location)) and back.get(path, path) in move.listed:
            document, span = files.document(back.get(path, path)), each.location.range
            texts[Occurrence(document, document.grid.offset(span.start), document.grid.offset(span.end))] = each.text
    added, is_plain = [], _is_a_plain_renaming(move, followers)
    for document, places in by_document(each for each in texts if texts[each] != each.name).items():
        if followers.has_settled(document.path) or (document.has_syntax and not is_plain):
            modules = {module_snippet(each)[:2] for each in document.facts.imports}
            places = [each for each in places if each.span in modules and not followers.is_settled(each)]
        for place in places:
            followers.rewrite(place, texts[place])
        added += places
    return added


def _is_a_plain_renaming(move: Relocation, followers: Followers) -> bool:
    """Whether one word becomes another everywhere. Some servers do just that, whatever the move is."""
    old, new = next(iter(move.roots.items()))
    written = (piece for some in followers.rewrites.values() for each in some for piece in each.pieces)
    keeps_its_name = any(Path(old).stem in words_in(each) for each in written if isinstance(each, str))
    return Path(old).parent == Path(new).parent and not keeps_its_name
