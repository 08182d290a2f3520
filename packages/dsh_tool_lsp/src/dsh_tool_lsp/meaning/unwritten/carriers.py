"""Where code writes the value that a class, a variable or a function stands for, and where it goes from there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from dsh_lsp.kit.threads import each_in_thread, in_thread, joined_in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.destinations import Destination, destinations_of
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.kinship.classes import Classes
from dsh_tool_lsp.meaning.servers import Servers

_MAX_WRITERS = 60
"""A variable or a function whose name more files write is followed in its own file alone."""

_ByMeaning = Mapping[tuple[str, int] | None, Sequence[Destination]]
"""By the file and the offset of the declaration that the name means. None stands for a name that does not resolve."""


class Carriers:
    """It remembers all that it learns, as many classes share their bases and the functions that they are given to."""

    def __init__(self, files: Files, index: Index, servers: Servers, budget: Budget) -> None:
        self._files, self._index, self._servers, self._budget = files, index, servers, budget
        self._of_holders: dict[Declaration, Sequence[Destination]] = {}
        self._of_names: dict[tuple[str, str, str], _ByMeaning] = {}
        self._writers: dict[tuple[str, str], Sequence[Document]] = {}

    async def of(self, holder: Declaration, classes: Classes) -> Sequence[Destination]:
        if holder not in self._of_holders:
            self._of_holders[holder] = await self._found_for(holder, classes)
        return self._of_holders[holder]

    async def _found_for(self, holder: Declaration, classes: Classes) -> Sequence[Destination]:
        home = self._files.document(holder.path)
        if not holder.name:  # a literal
            return await in_thread(lambda _: destinations_of(Occurrence(home, *holder.extent)))
        if holder.sort in (Sort.TYPE, Sort.BLOCK):
            return await self._of_class(holder, classes)
        if scope := holder.scope:
            return await in_thread(lambda _: list(_leaving(_within(home, holder.name, scope))))
        return await self._of_name(holder, classes)

    async def _of_class(self, owner: Declaration, classes: Classes) -> list[Destination]:
        """An heir's object has its members too, and `self` may be one in all its bases."""
        family = [each for each in (owner, *await classes.heirs([owner])) if each.name]
        kin = [each for each in (*family, *await classes.lineage([owner])) if self._files.is_own(each.path)]
        named = [each for one in family for each in await self._of_name(one, classes)]
        return named + await joined_in_thread(self._of_own_receivers, dict.fromkeys(kin))

    def _of_own_receivers(self, holder: Declaration) -> Iterator[Destination]:
        home = self._files.document(holder.path)
        return _leaving(
            each for name in home.language.names.own_receivers for each in _within(home, name, holder.extent)
        )

    async def _of_name(self, holder: Declaration, classes: Classes) -> list[Destination]:
        language = self._files.language_of(holder)
        if (language.family, holder.name) not in self._writers:
            self._writers[language.family, holder.name] = classes.seen(
                await self._index.writers([holder.name], language)
            )
        writers = self._writers[language.family, holder.name]
        is_followed = holder.sort in (Sort.TYPE, Sort.BLOCK) or len(writers) <= _MAX_WRITERS
        key = language.family, holder.name, "" if is_followed else holder.path
        if key not in self._of_names:
            documents = writers if is_followed else [self._files.document(holder.path)]
            self._of_names[key] = await self._by_meaning(holder.name, documents, classes)
        found = self._of_names[key]
        is_near = partial(_may_be_meant, holder)
        return [*found.get((holder.path, holder.offset), ()), *filter(is_near, found.get(None, ()))]

    async def _by_meaning(self, name: str, documents: Sequence[Document], classes: Classes) -> _ByMeaning:
        places = await joined_in_thread(lambda each: filter(_is_a_value, each.occurrences(name)), documents)
        leaving = {place: some for place, some in (await each_in_thread(destinations_of, places)).items() if some}
        answers = await self._servers.definitions(list(leaving), self._budget)
        classes.unanswered |= answers.gaps(leaving)

        def grouped(_: object) -> _ByMeaning:
            found: defaultdict[tuple[str, int] | None, list[Destination]] = defaultdict(list)
            for place, destinations in leaving.items():
                if not self._files.are_foreign(answers.at(place)):
                    landed = {
                        (each.path, each.start) for each in answers.landings(place) if each and each.role.declaration
                    }
                    for meaning in landed or [None]:
                        found[meaning] += destinations
            return found

        return await in_thread(grouped)


def _may_be_meant(holder: Declaration, destination: Destination) -> bool:
    """For a name that does not lead to a declaration of itself. A call of a class may lead to its constructor."""
    return holder.sort in (Sort.TYPE, Sort.BLOCK) or destination.name.path == holder.path


def _within(document: Document, name: str, span: tuple[int, int]) -> Iterator[Occurrence]:
    return (each for each in document.occurrences(name) if span[0] <= each.start < span[1] and not each.role.member)


def _is_a_value(place: Occurrence) -> bool:
    role = place.role
    is_code = not role.text or role.as_type
    return is_code and not (role.imported or role.keyword or role.declaration)


def _leaving(places: Iterable[Occurrence]) -> Iterator[Destination]:
    return (each for place in places if _is_a_value(place) for each in destinations_of(place))
