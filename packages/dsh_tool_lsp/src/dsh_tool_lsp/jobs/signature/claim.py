"""What a change of parameters must prove: which names keep their meaning, and which files get no new error."""

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.jobs.offer import can_be_patched
from dsh_tool_lsp.jobs.signature.functions import Functions, types_fit_by_shape
from dsh_tool_lsp.jobs.signature.sites import Sites

_MAX_FURTHER_FILES = 30


def names_to_keep(files: Files, functions: Functions, sites: Sites) -> list[Occurrence]:
    """A server knows a body in another file only from its index, by the old parameters. It blocks."""
    members = functions.family.members
    lie_apart = any(one.identity == other.identity and one.path != other.path for one in members for other in members)
    calls = [each for each in sites.calls if each not in sites.possible]
    if lie_apart and files.language_of(functions.own).blind_spots.bodies_are_linked:
        calls = []
    return [each for each in (*calls, *sites.of_overloads) if not each.role.text and can_be_patched(files, each)]


async def files_to_check(files: Files, index: Index, functions: Functions, sites: Sites) -> list[Document]:
    """Where types fit by their shapes, one may have to fit an interface in a file that names only the type."""
    types = {name for each in functions.family.members if each.is_member for name in each.containers[-1:]}
    language = files.language_of(functions.own)
    naming = (await index.writers(types, language)).items if types and types_fit_by_shape(language) else ()

    def checked(_: object) -> list[Document]:
        using = {each.document for each in (*sites.calls, *sites.possible) if not each.role.text}
        others = {*naming, *(each.document for each in sites.of_overloads)} - using
        further = sorted(others, key=lambda each: each.path)[:_MAX_FURTHER_FILES]
        documents = [*sorted(using, key=lambda each: each.path), *further]
        return [each for each in documents if can_be_patched(files, Occurrence(each, 0, 0))]

    return await in_thread(checked)
