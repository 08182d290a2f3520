"""Finding one sure use of each candidate at little cost. What slips through gets a whole account."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from dsh_lsp.kit.threads import each_in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.languages.values import Role
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.unused.candidates import Candidates
from dsh_tool_lsp.jobs.unused.graph import Candidate
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.servers import Answers

_TRIED_IN_EACH_ROUND = (2, 6, 16)


class Sieve:
    def __init__(self, inquiry: Inquiry, candidates: Candidates, writers: Mapping[str, Sequence[str]]) -> None:
        self._inquiry, self._candidates, self._writers = inquiry, candidates, writers
        self._tried: set[Occurrence] = set()

    async def sift(self, some: Sequence[Candidate], budget: Budget) -> None:
        places = {each: self._likeliest_places(each) for each in some}
        for count in _TRIED_IN_EACH_ROUND:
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
            unsettled = [each for each in unsettled if not chosen[each].users - {chosen[each]}]
            answers = await self._inquiry.servers.definitions(unsettled, budget)
            await each_in_thread(partial(self._credit, answers), answers)

    def _likeliest_places(self, candidate: Candidate) -> Iterator[Occurrence]:
        """Its own file's, and then those of the files that name its class or its module. It blocks."""
        own, inquiry = candidate.first, self._inquiry
        hint = own.containers[-1] if own.containers else inquiry.files.module_word(own.path)
        near = set(self._writers.get(hint, ()))
        for path in sorted(self._writers[own.name], key=lambda path: (path != own.path, path not in near)):
            document = inquiry.files.document(path)
            if inquiry.selection.excludes(path) or not inquiry.files.server_for(path):
                continue
            places = (
                each
                for each in document.occurrences(own.name)
                if (path, each.start) not in self._candidates.declared_at
            )
            places = (
                each for each in places if each not in self._tried and self._candidates.around(each) is not candidate
            )
            for place in sorted(places, key=lambda each: each.after(1) != "("):
                self._tried.add(place)
                yield place

    def _credit(self, answers: Answers, place: Occurrence) -> None:
        files = self._inquiry.files
        own = (each for each in answers.at(place) if not files.are_foreign([each]))
        for landing in filter(None, (files.occurrence_at(each, place.name) for each in own)):
            if candidate := self._candidates.declared_at.get((landing.path, landing.start)):
                candidate.users.add(self._candidates.around(place))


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
