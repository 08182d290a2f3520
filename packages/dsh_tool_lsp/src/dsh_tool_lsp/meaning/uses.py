"""The uses of a symbol, which `findReferences` and `incomingCalls` are both made from."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from dsh_lsp import Location
from dsh_lsp.kit.text import counted
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.account.account import Account, Question, account_for
from dsh_tool_lsp.meaning.account.evidence import FAR
from dsh_tool_lsp.meaning.account.known import Subject
from dsh_tool_lsp.meaning.account.verdicts import Linked, Possible, Reason, RuledOut, Text
from dsh_tool_lsp.meaning.kinship.classes import Classes
from dsh_tool_lsp.meaning.targets.misses import explain_nothing, warn_of_import
from dsh_tool_lsp.meaning.targets.target import Target, target_at
from dsh_tool_lsp.meaning.unwritten.handover import why_handed_over
from dsh_tool_lsp.meaning.unwritten.outside import why_called_from_outside

KIN_LABELS = {"override": "through an override", "overridden": "through what it overrides"}
_MAX_CLASSES = 50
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


async def find_uses(job: Job, target: Target) -> Uses:
    await job.files.feed()
    questions = [Question(each.source, each.position) for each in (target, *target.others)]
    account = await account_for(job, questions, target.name, is_beside=not target.word)
    uses, name = _uses_in(account), account.subject.name
    if not account.located and not account.timed_out and target.word:
        await explain_nothing(job, target)
    broken = account.broken_import
    if broken and account.subject.language.blind_spots.stops_at_imports and not broken.role.declaration:
        await warn_of_import(job, broken)
    if not job.options.possible_uses or not (target.word or account.linked):
        return uses
    if account.left_out:
        job.remarks.note(f'the files left out write "{name}" {counted(account.left_out, "more time")}')
    if name in account.subject.language.calling.constructors:
        await _add_constructions(job, uses)
    else:
        looks_dead = len(uses.located) + len(uses.found) == 1 and not uses.possible
        why = await why_called_from_outside(job, account.subject, looks_dead=looks_dead)
        if looks_dead and not why:
            why = await why_handed_over(job, account.subject.declarations)
        if why:
            job.remarks.note(f"{name} {why}, so few references do not mean that it is unused")
    files = {job.files.path_of(each) for each in uses.located}
    if len(files) == 1 and not uses.possible and files == account.modules:
        job.remarks.note(f"{name} is its file's default export, which a framework may load by the file's path")
    return uses


async def whole_account(job: Job, declaration: Declaration) -> Account:
    """For a job that cannot do without the server's references."""
    target = target_at(job, declaration)
    account = await account_for(job, [Question(target.source, target.position)], declaration.name)
    if account.timed_out:
        raise account.timed_out
    return account


def _uses_in(account: Account) -> Uses:
    verdicts = account.verdicts | account.by_other_names
    found = [each for each, verdict in verdicts.items() if isinstance(verdict, Linked) and each not in account.linked]
    possible = {each: verdict for each, verdict in verdicts.items() if isinstance(verdict, Possible)}
    return Uses(account, account.located, found, possible)


def note_the_rest(job: Job, uses: Uses, *, has_uses: bool) -> None:
    """An answer with no use and no such note means that the name is written nowhere else."""
    account, mentions = uses.account, job.terms.argument("mentions")
    if job.arguments.operation.name != "findReferences":
        mentions = f"{job.terms.operation('findReferences')} with {mentions}"
    kinds = Counter(each.kind for each in account.verdicts.values() if isinstance(each, Text))
    others = uses.counts["ruled_out"]
    parts = []
    if kinds and not (has_uses and kinds.keys() == {"a comment"}):
        parts.append(f"{counted(kinds.total(), 'time')} in strings, comments or documents")
    if others and not has_uses:
        parts.append(f"{counted(others, 'time')} for other symbols")
    if parts and not job.arguments.mentions:
        job.remarks.note(f'"{account.subject.name}" is also written {" and ".join(parts)}; {mentions} lists them')


async def _add_constructions(job: Job, uses: Uses) -> None:
    """A constructor is used by the calls of its class, and of the classes that inherit it."""
    classes = await _constructed_classes(job, uses.account.subject)
    for each in classes:
        with job.remarks.optional(f"the calls of {each.name} are missing"):
            target = target_at(job, each)
            calls = _uses_in(await account_for(job, [Question(target.source, target.position)], each.name))
            sure = [*calls.account.linked, *calls.found]
            roles = await job.index.roles([*sure, *calls.possible], job.budget.half())
            uses.found.extend(use for use in sure if roles[use].called)
            uses.possible.update({use: Possible(Reason.UNCHECKED) for use in sure if use not in roles})
            for use, why in calls.possible.items():
                if roles[use].called or not (roles[use].sound or why.reason is Reason.STRING):
                    uses.possible[use] = why
    if classes:
        job.remarks.note(
            f"{uses.account.subject.name} is called without its name being written. The calls of its class are "
            "listed, but not those of a class that is held in a variable"
        )


async def _constructed_classes(job: Job, subject: Subject) -> list[Declaration]:
    owners = (each.owner for each in subject.declarations if job.files.is_own(each.path))
    own = {each for each in owners if each and each.name}
    classes = Classes(job, subject.language, job.budget.half())
    candidates = await classes.heirs(own)
    ancestry = await classes.ancestry(candidates)
    below = [each for each in candidates if each not in own and not own.isdisjoint(ancestry.ancestors(each))]
    overriding = {each.owner for each in await classes.members_named(subject.name, below)}
    heirs = [each for each in below if each.name and overriding.isdisjoint(ancestry.ancestors(each))]
    if len(heirs) > _MAX_CLASSES:
        job.remarks.warn(f"more classes inherit this {subject.name} than were searched, so calls may be missing")
    return [*own, *sorted(heirs)[:_MAX_CLASSES]]
