"""All that must follow a move: what each language's rules find, and the paths in strings and settings."""

import os
from collections.abc import Collection, Mapping, Sequence

from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_tool_lsp.code.index.index import EVERYTHING, Index
from dsh_tool_lsp.code.languages.catalogue import all_languages
from dsh_tool_lsp.code.languages.moving import Moving
from dsh_tool_lsp.code.languages.premises import folders_above
from dsh_tool_lsp.code.languages.relocating.dotted import DottedName
from dsh_tool_lsp.code.languages.relocating.file_paths import FilePaths
from dsh_tool_lsp.code.languages.relocating.relocation import Locus, Relocation
from dsh_tool_lsp.code.languages.relocating.sheets import Respelling, module_snippet
from dsh_tool_lsp.code.languages.relocating.surroundings import WrittenPath, is_a_file_of_settings
from dsh_tool_lsp.code.languages.words import longest_word, name_spans
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.jobs.moving.paths import Followers, dotted_paths_in
from dsh_tool_lsp.meaning.account.verdicts import Reason
from dsh_tool_lsp.meaning.inquiry import Inquiry

Rulebook = Mapping[Moving, Sequence[str]]
"""The files that move, by their language's rules."""


async def concerned(files: Files, index: Index, move: Relocation, rules: Rulebook) -> list[Document]:
    """The files that move, and all that may name one."""

    def sought(_: Checkpoint) -> set[str]:
        names = {os.path.basename(each).lstrip(".").partition(".")[0] for each in move.roots}
        names.update(word for each, paths in rules.items() for word in each.words(paths, move))
        return set(map(longest_word, names))

    def read(_: Checkpoint) -> list[Document]:
        """A pattern in the settings above what moves may take that in, and write no word of it."""
        above = {folder for each in move.roots for folder in folders_above(each)}
        settings = (each for each in move.listed if os.path.dirname(each) in above and is_a_file_of_settings(each))
        more = (path for each, some in rules.items() for path in each.also_concerned(some, move))
        return [files.document(each) for each in {*move.files, *settings, *more} if each in move.listed]

    writing = await index.writing(await in_thread(sought), EVERYTHING, text_matters=True)
    documents = {each.path: each for each in (*await in_thread(read), *writing.items)}
    return [documents[path] for path in sorted(documents) if not os.path.islink(path)]


async def followers_of(
    inquiry: Inquiry, move: Relocation, rules: Rulebook, documents: Sequence[Document], *, takes_possible: bool
) -> Followers:
    """A place that the rules doubt follows if its server leads it to what moves."""
    files, followers = inquiry.files, Followers(inquiry.files, takes_possible=takes_possible)

    def follow(check: Checkpoint, some: Collection[Document]) -> dict[Document, list[Respelling]]:
        found = {}
        for document in some:
            check()
            found[document] = list(document.language.moving.follow(move.read(document.path), move))
        return found

    move.naming = [move.read(each.path) for each in documents]
    respellings = await in_thread(lambda check: follow(check, documents))
    confirmed, unknown = await _resolved(inquiry, move)
    move.doubts.confirmed = confirmed | unknown if takes_possible else confirmed
    doubted = {files.document(path) for path, _ in move.doubts.confirmed}
    respellings |= await in_thread(lambda check: follow(check, doubted))

    def gather(check: Checkpoint) -> None:
        names = [name for each, paths in rules.items() for name in each.dotted_names(paths, move)]
        for path, (start, end, _) in unknown - move.doubts.confirmed:
            place = Occurrence(files.document(path), start, end)
            followers.leave(place, Reason.IMPORT if _is_in_an_import(place) else Reason.PATH)
        for document in documents:
            check()
            for start, end, text in dict.fromkeys(respellings[document]):
                followers.rewrite(Occurrence(document, start, end), text)
            followers.take(document, _paths_in(files, document, move, names))

    await in_thread(gather)
    followers.taken += len(unknown & move.doubts.confirmed)
    return followers


def _is_in_an_import(place: Occurrence) -> bool:
    spans = (module_snippet(each) for each in place.document.facts.imports)
    return place.role.imported or any(each.start <= place.start < each.end for each in spans)


async def _resolved(inquiry: Inquiry, move: Relocation) -> tuple[set[Locus], set[Locus]]:
    """The doubts that a server confirms, and those that it cannot settle."""
    files, asked = inquiry.files, dict[Locus, Occurrence]()
    for path, snippet in sorted(move.doubts.raised):
        document = files.document(path)
        *_, last = [(snippet.start, snippet.end), *name_spans(document.text, snippet.start, snippet.end)]
        asked[path, snippet] = Occurrence(document, *last)
    answers = await inquiry.servers.definitions(list(asked.values()), inquiry.budget.half())
    landed = {spot: set(filter(None, answers.paths(place))) - {place.path} for spot, place in asked.items()}
    confirmed = {spot for spot, paths in landed.items() if any(map(move.moves, paths))}
    return confirmed, {spot for spot, paths in landed.items() if paths <= move.products.keys()}


def _paths_in(files: Files, document: Document, move: Relocation, names: Collection[DottedName]) -> list[WrittenPath]:
    sheet, own = move.read(document.path), document.language.moving
    if document.is_bundle:
        return []
    every = list(dict.fromkeys(each.moving for each in all_languages()))
    implied = [extension for each in every for extension in each.implied_extensions]
    bases = [base for each in every for base in each.bases(document.path, move.premises)]
    paths = list(FilePaths(sheet, move, implied, bases, is_script=own.imports_are_paths))
    if paths and not own.imports_are_paths:  # the rules have left this import to a library
        imports = [module_snippet(each) for each in sheet.imports]
        paths = [each for each in paths if not any(module.holds(each.snippet) for module in imports)]
    return [*dotted_paths_in(files, document, names), *paths]
