"""The uses of a symbol, which `findReferences` and `incomingCalls` are both made from."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from dsh_lsp import Location
from dsh_lsp.kit.text import counted
from dsh_lsp.kit.threads import Check, in_thread
from dsh_tool_lsp.account.account import Account, Question
from dsh_tool_lsp.account.evidence import FAR
from dsh_tool_lsp.account.hierarchy import Hierarchy
from dsh_tool_lsp.account.verdicts import Linked, Possible, RuledOut, Text
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.languages.values import Declaration, Sort
from dsh_tool_lsp.operations.misses import explain_nothing
from dsh_tool_lsp.operations.possible import warn_of_unsearched
from dsh_tool_lsp.operations.target import Target
from dsh_tool_lsp.project.syntax import learn_roles
from dsh_tool_lsp.source.document import Occurrence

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

    async def tier(self) -> Callable[[Occurrence], int]:
        return (await self.account.evidence()).tier if self.possible else lambda _: FAR


async def find_uses(job: Job, target: Target) -> Uses:
    await job.files.feed()
    questions = [Question(each.source, each.position) for each in (target, *target.others)]
    account = Account(job, questions, target.name)
    await account.settle(is_beside=not target.word, searches=job.options.possible_uses)
    uses = _uses_in(account)
    if not account.located and not account.timed_out and target.word:
        await explain_nothing(job, target)
    if not job.options.possible_uses or not (target.word or account.linked):
        return uses
    warn_of_unsearched(job, lambda path: _may_be_code(job, account, path))
    if account.left_out:
        job.remarks.note(f'the files left out write "{account.name}" {counted(account.left_out, "more time")}')
    if account.name in account.language.constructors:
        await _add_constructions(job, uses)
    else:
        await _note_implicit_calls(job, uses)
    files = {job.files.namer.path_of(each.uri) for each in uses.located}
    if len(files) == 1 and not uses.possible and files == await account.modules():
        job.remarks.note(f"{account.name} is its file's default export, which a framework may load by the file's path")
    return uses


def _uses_in(account: Account) -> Uses:
    verdicts = account.verdicts | account.by_other_names
    found = [each for each, verdict in verdicts.items() if isinstance(verdict, Linked) and each not in account.linked]
    possible = {each: verdict for each, verdict in verdicts.items() if isinstance(verdict, Possible)}
    return Uses(account, account.located, found, possible)


def _may_be_code(job: Job, account: Account, path: str) -> bool:
    language = job.files.language(path)
    return bool(job.files.server_for(path)) or (bool(language.family) and language.family == account.language.family)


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
        job.remarks.note(f'"{account.name}" is also written {" and ".join(parts)}; {mentions} lists them')


async def _note_implicit_calls(job: Job, uses: Uses) -> None:
    account, language = uses.account, uses.account.language
    is_known = bool(language.implicit_methods and re.fullmatch(language.implicit_methods, account.name))
    looks_dead = len(uses.located) + len(uses.found) == 1 and not uses.possible
    if not is_known and not (looks_dead and language.libraries_call_methods):
        return
    methods = [each for each in (await account.subject()).declarations if each.sort is Sort.FUNCTION]
    if is_known and any(each.is_member or not each.containers for each in methods):
        how = "is called without its name being written, by the language or through a library's interface"
    elif any(each.is_member and language.may_serve_a_library(each) for each in methods):
        how = "may be called without its name being written here, through a library's interface"
    else:
        return
    job.remarks.note(f"{account.name} {how}, so few references do not mean that it is unused")


async def _add_constructions(job: Job, uses: Uses) -> None:
    """A constructor is used by the calls of its class, and of the classes that inherit it."""
    classes = await _constructed_classes(job, uses.account)
    for each in classes:
        place = job.files.occurrence_of(each)
        source = job.files.source(place.document)
        if source is None:
            name = job.files.namer.of_path(each.path).name
            job.remarks.warn(f"the calls of {each.name} are missing, since {name} cannot be given to a server")
            continue
        with job.remarks.optional(f"the calls of {each.name} are missing"):
            calls = _uses_in(await Account(job, [Question(source, each.position)], each.name).settle())
            sure = [*calls.account.linked, *calls.found]
            await learn_roles([*sure, *calls.possible], job.budget.part(0.5))
            uses.found.extend(use for use in sure if use.role.called)
            uses.possible.update(
                {use: why for use, why in calls.possible.items() if use.role.called or not use.role.sound}
            )
    if classes:
        job.remarks.note(
            f"{uses.account.name} is called without its name being written. The calls of its class are listed, but "
            "not those of a class that is held in a variable"
        )


async def _constructed_classes(job: Job, account: Account) -> list[Declaration]:
    owners = {each.owner for each in (await account.subject()).declarations if each.owner and each.owner.name}
    own = {each for each in owners if job.files.namer.of_path(each.path).inside}
    hierarchy = Hierarchy(job.files, job.servers, account.language, job.budget.part(0.4))
    below = await hierarchy.below(own)

    def inheriting(check: Check) -> list[Declaration]:
        overriding = {each for each in below if any(member.name == account.name for member in hierarchy.members(each))}
        return [each for each in below if each.name and overriding.isdisjoint(hierarchy.ancestors(each))]

    heirs = sorted(await in_thread(inheriting), key=lambda each: (each.path, each.offset))
    if len(heirs) > _MAX_CLASSES or not hierarchy.complete:
        job.remarks.warn(f"more classes may inherit this {account.name} than were searched, so calls may be missing")
    return [*own, *heirs[:_MAX_CLASSES]]
