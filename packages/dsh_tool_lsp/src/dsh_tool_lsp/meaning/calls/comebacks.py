"""The methods that a library may call, as their class derives from one of the library's."""

from collections.abc import Sequence
from typing import NamedTuple

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.languages.customs import is_like
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.strings import first_pieces_in
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.meaning.calls.inside_libraries import LibraryInsides
from dsh_tool_lsp.meaning.kinship.kin import Tie
from dsh_tool_lsp.meaning.kinship.kinship import Kinship


class Comeback(NamedTuple):
    """A method that a library may call. `hook` is the library's member that shows it, if one does."""

    method: Declaration
    why: str
    hook: Declaration | None = None


class Comebacks:
    def __init__(self, files: Files, kinship: Kinship, insides: LibraryInsides, language: Language) -> None:
        self._files, self._kinship, self._insides, self._language = files, kinship, insides, language
        self._above: dict[Declaration, list[Declaration]] = {}

    async def to(self, method: Declaration, *, is_called: bool) -> Comeback | None:
        """One that the project calls itself is taken only if it is known to override."""
        if method.sort is not Sort.FUNCTION or not method.is_member or method.is_constructor:
            return None
        if not self._language.inheritance.implicit_interfaces:
            above = await self._kinship.above(method)
        elif is_called:  # to ask the server about each method would take long
            return None
        else:
            above = [each.declaration for each in await self._kinship.family(method) if each.tie is Tie.ABOVE]
        if overridden := next((each for each in above if each.owner and not self._files.is_own(each.path)), None):
            return Comeback(method, f"overrides {overridden.qualified}", overridden)
        return None if is_called or "unshared" in method.marks else await self._by_its_bases(method)

    async def _by_its_bases(self, method: Declaration) -> Comeback | None:
        classes, is_own = self._kinship.classes, self._files.is_own
        lineage = await classes.lineage(await classes.holders([method]))
        ancestry, plain = await classes.ancestry(lineage), self._language.exposure.plain_bases
        foreign = [each for each in lineage if not is_own(each.path) and not is_like(plain, each.name)]
        for each in (each for each in foreign if each not in self._above):
            unread = [base.name for base in ancestry.of[each].unread if not is_like(plain, base.name)]
            self._above[each] = await self._insides.above(each, unread) if unread else []
        holders = [*foreign, *(further for each in foreign for further in self._above[each])]
        members = [each for some in (await classes.members(holders)).values() for each in some]
        if namesake := next((each for each in members if each.name == method.name), None):
            return Comeback(method, f"may override {namesake.qualified}", namesake)
        if comeback := await in_thread(lambda _: self._by_computed_name(method, members)):
            return comeback
        unknown = (base.name for each in lineage if is_own(each.path) for base in ancestry.of[each].unknown)
        if name := next((each for each in unknown if not is_like(plain, each)), None):
            return Comeback(method, f"is of an heir of {name}, a class that the server cannot find")
        stub = next((each for each in foreign if self._language.names.stub_of(each.path)), None)
        return Comeback(method, f"is of an heir of {stub.name}") if stub else None

    def _by_computed_name(self, method: Declaration, members: Sequence[Declaration]) -> Comeback | None:
        """As `visit_Call` is. A stub has no code to show it, but has other members that begin alike. It blocks."""
        first_word, joint, _ = method.name.partition("_")
        for member in (each for each in members if each.sort is Sort.FUNCTION):
            if any(map(method.name.startswith, first_pieces_in(self._files.text_of(member)))):
                return Comeback(method, f"has a name that {member.qualified} may paste together", member)
            is_alike = first_word and joint and member.name.startswith(first_word + joint)
            if is_alike and self._language.names.stub_of(member.path):
                return Comeback(method, f"is named like {member.qualified}", member)
        return None
