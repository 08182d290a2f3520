"""The uses of a field: which of them write it, and in which function each stands."""

from collections.abc import Sequence
from typing import NamedTuple

from dsh_lsp.kit.threads import joined_in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.languages.values import Declaration, Role, Sort
from dsh_tool_lsp.code.source.document import Document, Occurrence, by_document
from dsh_tool_lsp.code.source.writes import FieldWrite, write_at
from dsh_tool_lsp.meaning.account.known import Subject
from dsh_tool_lsp.meaning.calls.sites import holder_of
from dsh_tool_lsp.render.places import Place

_VERBS = {FieldWrite.GIVEN: "writes", FieldWrite.ALTERED: "mutates", FieldWrite.LENT: "may write"}


class Access(NamedTuple):
    """What one use does, and where."""

    verb: str = ""
    holder: Declaration | None = None
    """The function that it stands in; else the class or the variable whose value it helps to make."""
    is_known: bool = False
    """Whether the lack of a verb says something: its syntax could be read, or it is no part of the program."""

    @property
    def may_write(self) -> bool:
        return bool(self.verb) or not self.is_known

    def labelling(self, place: Place) -> Place:
        function = self.holder.qualified[:200] if self.holder else ""
        does = " ".join(filter(None, [self.verb, function and f"in {function}"]))
        label = ", ".join(filter(None, [place.label[1:-1], does]))
        fields = [(name, value) for name, value in (("access", self.verb), ("function", function)) if value]
        return place._replace(label=f"({label})" if label else "", fields=(*place.fields, *fields))


def is_a_field(subject: Subject) -> bool:
    """A property counts as one."""
    members = [each for each in subject.declarations if each.is_member]
    return any(each.sort is Sort.VARIABLE or "getter" in each.marks for each in members)


async def accesses_at(places: Sequence[Occurrence], budget: Budget) -> dict[Occurrence, Access]:
    """The files are parsed in the order given. Those for which the time ran out are left out."""
    grouped = by_document(places)

    def in_one_file(document: Document) -> list[tuple[Occurrence, Access]]:
        if budget.is_spent:
            return []
        roles = document.roles_at([each.span for each in grouped[document]])
        return [(each, _access(each, role)) for each, role in zip(grouped[document], roles, strict=True)]

    return dict(await joined_in_thread(in_one_file, grouped))


def _access(place: Occurrence, role: Role) -> Access:
    write, holder = write_at(place), holder_of(role)
    is_own_class = bool(role.declaration and holder and holder.sort is Sort.TYPE)
    is_an_example = role.text in ("a comment", "a document") or role.in_documentation
    is_known = role.sound or role.in_macro or role.in_exports or is_an_example or _is_clear_of_the_error(place, role)
    return Access(_VERBS[write] if write else "", None if is_own_class else holder, is_known)


def _is_clear_of_the_error(place: Occurrence, role: Role) -> bool:
    """One statement that does not parse makes each role of its file unsound, and hides no write in another."""
    if role.text or role.in_template or not place.document.has_syntax:
        return False
    tree = place.document.tree()
    return tree.root.has_error and tree.is_whole_around(place.start)
