"""The uses of a symbol, which `findReferences` and `incomingCalls` are both made from."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from dsh_lsp import Location
from dsh_lsp.kit.text import counted
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.account.account import Account, Question, account_for
from dsh_tool_lsp.meaning.account.evidence import FAR
from dsh_tool_lsp.meaning.account.known import Subject
from dsh_tool_lsp.meaning.account.verdicts import Linked, Possible, Reason, RuledOut, Text
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.targets.misses import explain_nothing, warn_of_import
from dsh_tool_lsp.meaning.targets.target import Target, target_at
from dsh_tool_lsp.meaning.unwritten.needs import Need
from dsh_tool_lsp.meaning.unwritten.unwritten import Unwritten

KIN_LABELS = {"override": "through an override", "overridden": "through what it overrides"}
_MAX_CLASSES = 50
_STRONG_NEEDS = (Need.IMPLICIT, Need.DECORATED, Need.OF_A_BASE)
_WEAK_NEEDS = (Need.UNDER_A_LIBRARY, Need.LIBRARY_INTERFACE, Need.HANDED_OVER)
_COUNTED = {Linked: "linked", Possible: "possible", RuledOut: "ruled_out", Text: "text"}


class Uses(NamedTuple):
    """`located` are the server's own references, and `found` the sure ones that it missed."""

    account: Account
    located: Sequence[Location]
    found: list[Occurrence]
    possible: dict[Occurrence, Possible]

    @property
    def counts(self) -> dict[str, int]:
        """They add up to the matches of the name."""
        counts = Counter(map(type, self.account.verdicts.values()))
        return {name: counts[kind] for kind, name in _COUNTED.items()}

    @property
    def tier(self) -> Callable[[Occurrence], int]:
        return self.account.evidence.tier if self.possible else lambda _: FAR

    def kin_at(self, place: Occurrence) -> str:
        """Whether a sure place is of an "override", or of what is "overridden". Else it is of the symbol itself."""
        verdict = self.account.verdicts.get(place)
        return verdict.kin if isinstance(verdict, Linked) else ""


async def find_uses(inquiry: Inquiry, target: Target, *, only_lists: bool = False) -> Uses:
    await inquiry.files.feed()
    questions = [Question(each.source, each.position) for each in (target, *target.others)]
    account = await account_for(inquiry, questions, target.name, is_beside=not target.word, only_lists=only_lists)
    uses, name = _uses_in(account), account.subject.name
    if not account.located and not account.timed_out and target.word:
        await explain_nothing(inquiry, target)
    broken = account.broken_import
    if broken and account.subject.language.blind_spots.stops_at_imports and not broken.role.declaration:
        await warn_of_import(inquiry.remarks, broken)
    if not inquiry.options.possible_uses or not (target.word or account.linked):
        return uses
    if account.left_out:
        inquiry.remarks.note(f'the files left out have the word "{name}" {counted(account.left_out, "more time")}')
    if name in account.subject.language.calling.constructors:
        await _add_constructions(inquiry, uses)
    else:
        await _note_unwritten_uses(inquiry, uses)
    files = {inquiry.files.path_of(each) for each in uses.located}
    if len(files) == 1 and not uses.possible and files == account.modules:
        inquiry.remarks.note(f"{name} is its file's default export, which a framework may load by the file's path")
    return uses


async def whole_account(inquiry: Inquiry, declaration: Declaration, *, unnamed_module: str = "") -> Account:
    """For a job that cannot do without the server's references."""
    target = target_at(inquiry.files, declaration)
    question = Question(target.source, target.position)
    account = await account_for(inquiry, [question], declaration.name, unnamed_module=unnamed_module)
    if account.timed_out:
        raise account.timed_out
    return account


def _uses_in(account: Account) -> Uses:
    verdicts = account.verdicts | account.by_other_names
    found = [each for each, verdict in verdicts.items() if isinstance(verdict, Linked) and each not in account.linked]
    possible = {each: verdict for each, verdict in verdicts.items() if isinstance(verdict, Possible)}
    return Uses(account, account.located, found, possible)


async def _note_unwritten_uses(inquiry: Inquiry, uses: Uses) -> None:
    """A weak reason is given only for what looks dead. Any is weak for a class, whose decorator mostly adds to it."""
    subject = uses.account.subject
    looks_dead = len(uses.located) + len(uses.found) == 1 and not uses.possible
    own = tuple(each for each in subject.declarations if inquiry.files.is_own(each.path) and each.scope is None)
    if not looks_dead and all(each.sort is Sort.TYPE and not each.is_member for each in own):
        return
    needs = (*_STRONG_NEEDS, *_WEAK_NEEDS) if looks_dead else _STRONG_NEEDS
    found = await Unwritten(inquiry, inquiry.budget.half()).why_needed([own], needs)
    for each in found.items:
        ground = each.ground.told(inquiry.files, own)
        inquiry.remarks.note(f"{subject.name} {ground}, so few references do not mean that it is unused")
    if looks_dead and not found.items:
        inquiry.remarks.gaps |= found.gaps


async def _add_constructions(inquiry: Inquiry, uses: Uses) -> None:
    """A constructor is used by the calls of its class, and of the classes that inherit it."""
    classes = await _constructed_classes(inquiry, uses.account.subject)
    for each in classes:
        with inquiry.remarks.optional(f"the calls of {each.name} are missing"):
            target = target_at(inquiry.files, each)
            calls = _uses_in(await account_for(inquiry, [Question(target.source, target.position)], each.name))
            sure = [*calls.account.linked, *calls.found]
            roles = await inquiry.index.roles([*sure, *calls.possible], inquiry.budget.half())
            uses.found.extend(use for use in sure if roles[use].called)
            uses.possible.update({use: Possible(Reason.UNCHECKED) for use in sure if use not in roles})
            for use, why in calls.possible.items():
                if roles[use].called or not (roles[use].sound or why.reason is Reason.STRING):
                    uses.possible[use] = why
    if classes:
        inquiry.remarks.note(
            f"{uses.account.subject.name} is called without its name being written. The calls of its class are "
            "listed, but not those of a class that is held in a variable"
        )


async def _constructed_classes(inquiry: Inquiry, subject: Subject) -> list[Declaration]:
    owners = (each.owner for each in subject.declarations if inquiry.files.is_own(each.path))
    own = {each for each in owners if each and each.name}
    classes = inquiry.kinship(subject.language, inquiry.budget.half()).classes
    candidates = await classes.heirs(own)
    ancestry = await classes.ancestry(candidates)
    below = [each for each in candidates if each not in own and not own.isdisjoint(ancestry.ancestors(each))]
    overriding = {each.owner for each in await classes.members_named(subject.name, below)}
    heirs = [each for each in below if each.name and overriding.isdisjoint(ancestry.ancestors(each))]
    if len(heirs) > _MAX_CLASSES:
        inquiry.remarks.warn(f"more classes inherit this {subject.name} than were searched, so calls may be missing")
    return [*own, *sorted(heirs)[:_MAX_CLASSES]]
