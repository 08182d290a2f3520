"""The tests of modules that a program may load by their names, as it does a plugin or a backend."""

import os
from collections.abc import Collection, Iterator, Sequence

from dsh_lsp.kit.threads import in_thread, joined_in_thread
from dsh_tool_lsp.code.languages.spelled_paths import quoted_names
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.inquiry import Inquiry


async def tests_that_may_load(
    inquiry: Inquiry, modules: Collection[str], tests: Sequence[Document]
) -> dict[Document, str]:
    """Those that bear the name of one or write it in a string, each with the first such module."""
    files = inquiry.files
    by_word = await in_thread(lambda _: {files.module_word(each): each for each in reversed(list(modules))})

    def places_in(test: Document) -> Iterator[Occurrence]:
        # No import leads from it to the modules, so one of such a name means something else.
        imported = {word for each in test.facts.imports for word in words_in(each.module)[-1:]}
        written = quoted_names(test.text).items()
        return (test.written(word, offset) for word, offset in written if word in by_word and word not in imported)

    found = {}
    for test in tests if by_word else ():
        stem = os.path.basename(test.path).partition(".")[0].replace("-", "_")
        parts = stem.split("_")
        runs = ("_".join(parts[start:end]) for start in range(len(parts)) for end in range(len(parts), start, -1))
        if word := next((each for each in runs if each in by_word and each not in ("test", "tests")), None):
            found[test] = by_word[word]
    places = await joined_in_thread(places_in, [each for each in tests if by_word and each not in found])
    for place, role in (await inquiry.index.roles(places, inquiry.budget.little())).items():
        if role.text == "a string" and not role.in_documentation:
            found.setdefault(place.document, by_word[place.name])
    return found
