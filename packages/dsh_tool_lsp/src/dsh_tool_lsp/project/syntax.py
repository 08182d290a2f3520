"""Learning the syntax of many places, off the event loop and within a budget."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from dsh_lsp.kit.threads import Check, in_thread
from dsh_tool_lsp.budget import Budget
from dsh_tool_lsp.languages.values import Declaration
from dsh_tool_lsp.source.document import Document, Occurrence, by_document


class Declared(NamedTuple):
    """Unless it is `complete`, some documents were not reached, and finding nothing means nothing."""

    declarations: list[Declaration]
    complete: bool


async def learn_roles(occurrences: Iterable[Occurrence], budget: Budget) -> None:
    """In the order given. Those that are not reached keep the unknown role."""
    unknown = [each for each in occurrences if not each.document.knows(each.start)]

    def work(check: Check) -> None:
        for document, some in by_document(unknown).items():
            check()
            if budget.is_spent:
                return
            document.learn(each.span for each in some)

    if unknown:
        await in_thread(work)


async def declared_in(
    documents: Sequence[Document], select: Callable[[Document], Iterable[Declaration]], budget: Budget
) -> Declared:
    def work(check: Check) -> Declared:
        found: list[Declaration] = []
        for document in documents:
            check()
            if budget.is_spent:
                return Declared(found, False)
            found += select(document)
        return Declared(found, True)

    return await in_thread(work) if documents else Declared([], True)
