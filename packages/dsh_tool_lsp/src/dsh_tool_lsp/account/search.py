"""Every place where a name is written, and what each file is to the language of that name."""

from collections.abc import Sequence
from functools import cache

from dsh_lsp import Server
from dsh_lsp.kit.threads import Check, in_thread
from dsh_tool_lsp.account.facts import Reach
from dsh_tool_lsp.languages.catalogue import all_languages, extension_of
from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.project.files import Files
from dsh_tool_lsp.source.document import Document, Occurrence

_QUICK_CHARACTERS = 1 << 19


@cache
def _spelling_languages() -> Sequence[Language]:
    return [each for each in all_languages() if each.spellings("someName")]


async def find_everywhere(files: Files, name: str, language: Language) -> list[Occurrence]:
    """In all the text that the repository holds, by file and position."""
    versions = await files.candidates([name], await files.all())
    for other in _spelling_languages():
        if other.family == language.family or not set(other.extensions).isdisjoint(language.named_in):
            versions |= await files.candidates(other.spellings(name), await files.of_family(other))
    documents = await files.load(versions, [name])

    def find(check: Check) -> list[Occurrence]:
        found: list[Occurrence] = []
        for document in documents:
            check()
            found += document.occurrences(name)
        return found

    if sum(len(each.text) for each in documents) < _QUICK_CHARACTERS:
        return find(lambda: None)
    return await in_thread(find)


def reach_of(document: Document, language: Language, server: Server, files: Files) -> Reach:
    """`language` and `server` are the subject's."""
    its_server = files.server_for(document.path)
    if its_server is server or (language.family and document.language.family == language.family):
        return Reach.OWN
    if extension_of(document.path) in language.named_in:
        return Reach.SIBLING
    return Reach.FOREIGN if document.language.grammar else Reach.DOCUMENT
