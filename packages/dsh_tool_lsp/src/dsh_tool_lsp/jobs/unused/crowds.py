"""Methods whose name many classes share. An account of each would take the square of their number.

So each place of such a name is resolved once, for all of them. What resolves is a use of where it lands, and what does
not is a possible use of each.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.unused.candidates import Candidates, spot_of
from dsh_tool_lsp.jobs.unused.graph import Candidate, Spot
from dsh_tool_lsp.jobs.unused.texts import may_be_run
from dsh_tool_lsp.meaning.account.gather import reach_of
from dsh_tool_lsp.meaning.account.judge import judge
from dsh_tool_lsp.meaning.account.known import At, PlaceFacts, Subject, Unasked
from dsh_tool_lsp.meaning.account.verdicts import Possible, Text
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.kin import Tie
from dsh_tool_lsp.meaning.kinship.kinship import Kinship
from dsh_tool_lsp.meaning.servers import Answers

CROWD = 8
"""From so many methods of one name on."""


class _Census(NamedTuple):
    possible_users: dict[Candidate | None, Spot]
    unbound: Sequence[Declaration]
    """The members that may be kin to any class: of an interface, a literal, or a class with unknown bases."""


class Crowds:
    def __init__(self, candidates: Candidates) -> None:
        self._candidates = candidates
        self._censuses: dict[tuple[str, str], _Census | None] = {}

    async def settle(self, inquiry: Inquiry, candidate: Candidate, alive: Collection[Candidate]) -> bool:
        """Give it all its users, unless it takes an account after all."""
        own, language = candidate.first, inquiry.files.language_of(candidate.first)
        if not _is_a_method(own) or len(self._candidates.named[own.name]) < CROWD:
            return False
        kinship, key = inquiry.kinship(language, inquiry.budget), (language.family, own.name)
        if key not in self._censuses:
            self._censuses[key] = await self._census(inquiry, kinship, own)
        census = self._censuses[key]
        if census is None or own in census.unbound:
            return False
        surest = next((user for user in census.possible_users if user is None or user in alive), candidate)
        candidate.possible_users |= (
            census.possible_users if surest is candidate else {surest: census.possible_users[surest]}
        )
        await self._tie_to_its_kin(inquiry.files, kinship, candidate, census)
        inquiry.remarks.gaps |= kinship.classes.gaps | kinship.classes.unanswered
        return True

    async def _census(self, inquiry: Inquiry, kinship: Kinship, one: Declaration) -> _Census | None:
        """None if something could not be seen. An account then says what."""
        files, language = inquiry.files, inquiry.files.language_of(one)
        found = await inquiry.index.places(one.name, language)
        places = [each for each in found.items if not inquiry.selection.excludes(each.path)]
        roles = await inquiry.index.roles(places, inquiry.budget)
        uses = [each for each in places if not roles[each].declaration or roles[each].shorthand]
        asked = [each for each in uses if not roles[each].text or roles[each].embedded or roles[each].key]
        answers = await inquiry.servers.definitions(asked, inquiry.budget)
        members = [each for role in roles.values() if (each := role.declaration) and each.is_member]
        unbound = await _unbound_among(kinship, members)
        inquiry.budget.check()
        if found.gaps or answers.gaps(asked) or not kinship.classes.is_whole:
            return None
        return _Census(await in_thread(lambda _: self._credit(files, one, uses, answers)), unbound)

    def _credit(
        self, files: Files, one: Declaration, uses: Sequence[Occurrence], answers: Answers
    ) -> dict[Candidate | None, Spot]:
        """Return the users of all that does not resolve. `one` stands for any method of the name. It blocks."""
        bearers = {
            files.premises.parts_of(each.first.path)[:-1]: each.first
            for each in self._candidates.named[one.name]
            if _is_a_method(each.first)
        }
        subject, possible = Subject(one.name, files.language_of(one), (one,)), dict[Candidate | None, Spot]()
        if subject.language.modules.declares_packages:
            subject = subject._replace(declarations=tuple(bearers.values()))
        for place in uses:
            user, landings = self._candidates.around(place), answers.landings(place)
            for landing in filter(None, landings):
                if bearer := self._candidates.declared_at.get((landing.path, landing.start)):
                    bearer.users.add(user)
            is_resolved = bool(landings) and all(each and each.role.declaration for each in landings)
            if not (is_resolved or files.are_foreign(answers.at(place))) and _may_use(files, subject, place, answers):
                possible.setdefault(user, spot_of(place))
        return possible

    async def _tie_to_its_kin(self, files: Files, kinship: Kinship, candidate: Candidate, census: _Census) -> None:
        """A use of what it overrides, or of an override, may reach it."""
        classes, own = kinship.classes, candidate.declarations
        holders = await classes.holders(own)
        family = await classes.lineage([*holders, *await classes.heirs(holders)])
        near = [*await classes.members_named(own[0].name, family), *census.unbound]
        others = [each for each in dict.fromkeys(near) if each not in own]
        for kin in await kinship.among_members(own, others) if others else ():
            place = files.occurrence_of(kin.declaration)
            if kin.sure:
                candidate.users.add(self._candidates.around(place))
            elif kin.tie is not Tie.STRANGER:
                candidate.possible_users[self._candidates.around(place)] = Spot(place.path, place.position)


def _is_a_method(declaration: Declaration) -> bool:
    return declaration.is_member and declaration.sort is Sort.FUNCTION and "injected" not in declaration.marks


async def _unbound_among(kinship: Kinship, members: Sequence[Declaration]) -> list[Declaration]:
    owners = await kinship.classes.owners(members)
    ancestry = await kinship.classes.ancestry(holder for some in owners.values() for holder in some)

    def is_unbound(holder: Declaration) -> bool:
        has_unknown_bases = any(ancestry.of[each].unknown for each in ancestry.ancestors(holder))
        return not holder.name or "structural" in holder.marks or has_unknown_bases

    return [each for each in members if not owners.get(each) or any(map(is_unbound, owners[each]))]


def _may_use(files: Files, subject: Subject, place: Occurrence, answers: Answers) -> bool:
    reach = reach_of(files, place.document, subject.language, files.server_for(subject.declarations[0].path))
    resolution = At(()) if place in answers else Unasked.NO_SERVER
    verdict = judge(subject, PlaceFacts(place, reach, place.role, resolution))
    return isinstance(verdict, Possible) or (isinstance(verdict, Text) and may_be_run(place, place.role, subject))
