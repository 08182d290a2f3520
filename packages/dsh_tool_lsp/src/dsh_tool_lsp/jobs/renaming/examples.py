"""The tests that are named after the symbol, where a tool checks that they are."""

from collections.abc import Iterator, Sequence

from dsh_lsp.kit.threads import joined_in_thread
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence


async def places_in_examples(files: Files, members: Sequence[Declaration]) -> list[Occurrence]:
    """Such as the `Total` of `ExampleCart_Total`."""
    testing, paths = files.language_of(members[0]).testing, await files.all()

    def places_of(own: Declaration) -> Iterator[Occurrence]:
        for document in (files.document(path) for path in paths if testing.may_hold_examples(path, own)):
            for each in document.facts.declarations:
                offset = testing.offset_in_example(each.name, own)
                if offset is not None and each.sort is Sort.FUNCTION and not each.is_member:
                    yield document.written(own.name, each.offset + offset)

    return await joined_in_thread(places_of, members)
