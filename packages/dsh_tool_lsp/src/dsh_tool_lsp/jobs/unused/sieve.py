"""Finding one sure use of each candidate at little cost. What slips through gets a whole account."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice

from dsh_lsp.kit.threads import each_in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.languages.values import Role, Sort
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.unused.candidates import Candidates
from dsh_tool_lsp.jobs.unused.graph import Candidate
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.servers import Answers

_TRIED_IN_EACH_ROUND = (2, 6, 16)
_TRIED_IN_DOUBT = (64, 256)
"""One with a doubt gets no account, so here alone can it turn out to be used."""
_MAX_FAR_FILES = 40

_Untried = dict[str, dict[Occurrence, None] | None]
"""For one name, by file: the places that have not been tried for any candidate. None until the file is looked at."""


class Sieve:
    def __init__(self, inquiry: Inquiry, candidates: Candidates, writers: Mapping[str, Sequence[str]]) -> None:
        self._inquiry, self._candidates, self._writers = inquiry, candidates, writers
        self._untried: dict[str, _Untried] = {}

    async def sift(self, some: Sequence[Candidate], budget: Budget, *, is_thorough: bool = False) -> None:
        places = {each: self._likeliest_places(each) for each in some}
        for count in _TRIED_IN_DOUBT if is_thorough else _TRIED_IN_EACH_ROUND:
            unused = (each for each in some if not each.users - {each})
            tried = await each_in_thread(partial(_next_ones, places, count), unused)
            chosen = {place: candidate for candidate, its_places in tried.items() for place in its_places}
            roles = await self._inquiry.index.roles(chosen, budget)
            unsettled = []
            for place, role in roles.items():
                if role.text or role.imported or role.declaration:
                    continue
                if _is_plainly_its_own(place, role, chosen[place]):
                    chosen[place].users.add(self._candidates.around(place))
                else:
                    unsettled.append(place)
            is_shared = {each: len(self._candidates.named[chosen[each].first.name]) > 1 for each in unsettled}
            unsettled = [each for each in unsettled if is_shared[each] or not chosen[each].users - {chosen[each]}]
            answers = await self._inquiry.servers.definitions(unsettled, budget)
            await each_in_thread(partial(self._credit, answers), answers)

    def _likeliest_places(self, candidate: Candidate) -> Iterator[Occurrence]:
        """Its own file's, then those of the files that name its class or its module. Calls come first. It blocks."""
        own = candidate.first
        hint = own.containers[-1] if own.containers else self._inquiry.files.module_word(own.path)
        untried = self._untried[own.name] if own.name in self._untried else self._writing(own.name)
        for wants_calls in (True, False) if own.sort is Sort.FUNCTION else (False,):
            near = (path for path in self._writers.get(hint, ()) if path in untried)
            for path in chain([own.path], near, _some_keys(untried)):
                places = self._places(untried, path, own.name)
                some = [each for each in places if not wants_calls or each.after(1) == "("]
                for place in (each for each in some if self._candidates.around(each) is not candidate):
                    if place in places:  # else it was tried for a namesake meanwhile
                        del places[place]
                        yield place

    def _places(self, untried: _Untried, path: str, name: str) -> dict[Occurrence, None]:
        """Those of a file that are yet to be tried. A file that has none is forgotten."""
        if path in untried and untried[path] is None:
            written = self._inquiry.files.document(path).occurrences(name)
            uses = (each for each in written if (path, each.start) not in self._candidates.declared_at)
            untried[path] = dict.fromkeys(uses)
        if not untried.get(path):
            untried.pop(path, None)
        return untried.get(path) or {}

    def _writing(self, name: str) -> _Untried:
        files, selection = self._inquiry.files, self._inquiry.selection
        paths = (path for path in self._writers[name] if not selection.excludes(path) and files.server_for(path))
        return self._untried.setdefault(name, dict.fromkeys(paths))

    def _credit(self, answers: Answers, place: Occurrence) -> None:
        files = self._inquiry.files
        own = (each for each in answers.at(place) if not files.are_foreign([each]))
        for landing in filter(None, (files.occurrence_at(each, place.name) for each in own)):
            if candidate := self._candidates.declared_at.get((landing.path, landing.start)):
                candidate.users.add(self._candidates.around(place))


def _some_keys(untried: _Untried) -> Iterator[str]:
    """As they are when the first is wanted."""
    yield from list(islice(untried, _MAX_FAR_FILES))


def _next_ones(places: Mapping[Candidate, Iterator[Occurrence]], count: int, candidate: Candidate) -> list[Occurrence]:
    return list(islice(places[candidate], count))


def _is_plainly_its_own(place: Occurrence, role: Role, candidate: Candidate) -> bool:
    """A call in its own file that has no receiver, or whose receiver is its own class."""
    own, language = candidate.first, place.document.language
    if not role.sound or place.path != own.path or language.names.overloads:
        return False
    if own.owner is None:
        return not own.is_member and not role.member and (role.called or role.as_type)
    return own.owner.holds(own.path, place.start) and place.receiver in language.names.own_receivers
