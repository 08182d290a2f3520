"""One verdict for each place where a name is written."""

import asyncio
import logging
from collections.abc import Sequence
from typing import NamedTuple

from attrs import Factory, define

from dsh_lsp import ErrorCode, Location, LspError, Position, Source
from dsh_lsp.kit.threads import are_many, sized
from dsh_lsp.model.requests import References
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.gaps import Cause, Gap
from dsh_tool_lsp.asking.options import Options
from dsh_tool_lsp.asking.remarks import cause_of
from dsh_tool_lsp.asking.selection import Selection
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence, by_document
from dsh_tool_lsp.meaning.account.evidence import Evidence
from dsh_tool_lsp.meaning.account.gather import Allowance, Gathering
from dsh_tool_lsp.meaning.account.known import Relation, Subject
from dsh_tool_lsp.meaning.account.other_names import OtherNames
from dsh_tool_lsp.meaning.account.relations import Relations
from dsh_tool_lsp.meaning.account.subject import Anchors, describe, find_anchors, meaning_of, with_its_surroundings
from dsh_tool_lsp.meaning.account.verdicts import Linked, Possible, RuledOut, Verdict
from dsh_tool_lsp.meaning.inquiry import Inquiry

log = logging.getLogger(__name__)


class Question(NamedTuple):
    source: Source
    position: Position


@define
class Account:
    """The server's references at one or more declarations of a name, and a verdict on every match of that name."""

    subject: Subject
    located: list[Location] = Factory(list)
    """The server's own answer."""
    timed_out: LspError | None = None
    """Set if the server gave no references in time."""
    asked: list[Occurrence] = Factory(list)
    linked: set[Occurrence] = Factory(set)
    """The matches that the server's references are on."""
    unnamed: list[Location] = Factory(list)
    """The references that are on no match: an alias, or a call that is not written."""
    verdicts: dict[Occurrence, Verdict] = Factory(dict)
    """For each match in the files that the call asks for."""
    by_other_names: dict[Occurrence, Verdict] = Factory(dict)
    """The uses of the other names that it has, as far as they are linked or possible."""
    left_out: int = 0
    """The unlinked matches in other files."""
    broken_import: Occurrence | None = None
    """Set if the name that was asked about leads no further than to this import."""
    modules: set[str] = Factory(set)
    """The files whose default export it is. A component is its own."""

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.subject, self.linked, self.asked[0].document.path if self.asked else "")


async def account_for(
    inquiry: Inquiry,
    questions: Sequence[Question],
    name: str,
    *,
    is_beside: bool = False,
    only_lists: bool = False,
    unnamed_module: str = "",
) -> Account:
    """A position that `is_beside` the name counts as the name only if the server took it so.

    A caller that `only_lists` the places has no use of its own for the subject's declarations. `Subject` explains
    `unnamed_module`.
    """
    language = inquiry.files.of_source(questions[0].source).language
    account = Account(Subject(language.names.bare(name), language))
    matches: Sequence[Occurrence] = ()
    if name and inquiry.options.possible_uses:
        matches = await _ask_and_search(inquiry, account, questions, may_time_out=not is_beside, only_lists=only_lists)
    else:
        await _ask_for_references(inquiry, account, questions, may_time_out=False, has_own_answer=False)
    if not name:
        return account
    await _link(inquiry.files, account, questions)
    anchors = Anchors()
    if account.asked and (not only_lists or _needs_its_declaration(inquiry.options, account, matches)):
        anchors = await find_anchors(inquiry, account.asked, account.linked)
        subject = await describe(
            inquiry.index,
            inquiry.budget,
            account.asked[0],
            anchors.places,
            account.linked,
            resolves=bool(account.located),
        )
        account.subject = subject._replace(name=account.subject.name, unnamed_module=unnamed_module)
        own_imports = [each.role.imported and each.document is account.asked[0].document for each in anchors.places]
        if own_imports and all(own_imports):
            account.broken_import = anchors.places[0]
    if inquiry.options.possible_uses and (account.linked or not is_beside) and not _is_about_no_code(account):
        await _judge(inquiry, account, questions[0].source, anchors, matches)
    return account


def _needs_its_declaration(options: Options, account: Account, matches: Sequence[Occurrence]) -> bool:
    """The server's references stand alone if nothing is left to judge, and no syntax could label them."""
    if not options.possible_uses:
        return False
    return account.asked[0].document.has_syntax or not account.linked.issuperset(matches)


async def _ask_and_search(
    inquiry: Inquiry, account: Account, questions: Sequence[Question], *, may_time_out: bool, only_lists: bool
) -> Sequence[Occurrence]:
    """The text is searched while the server works."""
    searching = asyncio.create_task(inquiry.index.places(account.subject.name, account.subject.language))
    try:
        await _ask_for_references(
            inquiry, account, questions, may_time_out=may_time_out, has_own_answer=may_time_out and only_lists
        )
        await asyncio.wait([searching], timeout=inquiry.budget.most().seconds_left)
        matches = searching.result().items if searching.done() else ()
        if account.timed_out and not matches:
            raise account.timed_out
        if not searching.done():
            inquiry.remarks.gaps.add(Gap(Cause.NO_TIME))
        return matches
    finally:
        searching.cancel()


async def _ask_for_references(
    inquiry: Inquiry, account: Account, questions: Sequence[Question], *, may_time_out: bool, has_own_answer: bool
) -> None:
    """A server that is too slow costs certainty, and not the answer."""
    budget = inquiry.budget.most() if may_time_out else inquiry.budget
    for source, position in questions:
        spot = str(source.path), position
        if any((inquiry.files.path_of(each), each.range.start) == spot for each in account.located):
            continue
        try:
            found = await inquiry.servers.ask(References(source, position), budget, has_own_answer=has_own_answer)
            account.located += found.locations
        except LspError as error:
            if error.code is not ErrorCode.TIMEOUT or not may_time_out:
                raise
            inquiry.remarks.warn(
                f"the references are not the server's, only the matches in the text: {cause_of(error)}"
            )
            account.timed_out = error
            return


async def _link(files: Files, account: Account, questions: Sequence[Question]) -> None:
    name = account.subject.name

    def link() -> None:
        for source, position in questions:
            if found := files.of_source(source).occurrence_at(position, name):
                account.asked.append(found)
        for location in account.located:
            if found := files.occurrence_at(location, name):
                account.linked.add(found)
            else:
                account.unnamed.append(location)

    await sized(link, large=not files.have_read(account.located))


def _is_about_no_code(account: Account) -> bool:
    if account.located or account.timed_out:
        return False
    return any(each.role.reserved or (each.role.text and not each.role.embedded) for each in account.asked)


async def _judge(
    inquiry: Inquiry, account: Account, source: Source, anchors: Anchors, matches: Sequence[Occurrence]
) -> None:
    server, large = inquiry.servers.of(source), are_many(matches)
    allowance = Allowance(inquiry.budget.most(), inquiry.options.possible_uses_ms / 1000)
    rest = await sized(lambda: _set_aside_linked(inquiry.files, inquiry.selection, account, matches), large=large)
    kinship = inquiry.kinship(account.subject.language, allowance.budget.most())
    relations = Relations(
        inquiry.files, inquiry.index, inquiry.servers, account.subject, anchors.places, account.linked, kinship
    )
    if rest:
        account.subject = await with_its_surroundings(inquiry.files, inquiry.index, account.subject, account.linked)
        subject = account.subject._replace(resolves=False, qualifiers=None) if account.timed_out else account.subject
        rest = await sized(lambda: account.evidence.likeliest_first(rest), large=large)

        def is_ours(location: Location) -> bool:
            return bool(anchors.unnamed) and meaning_of(inquiry.files, location) in anchors.unnamed

        gathering = Gathering(inquiry.files, inquiry.index, inquiry.servers, server, subject, allowance, is_ours)
        account.verdicts |= await gathering.verdicts(rest, account.linked, relations.of)
        _link_its_own_places(account, anchors)
    components = {each for each in anchors.unnamed if isinstance(each, str)}
    account.modules = components | await _exporting_as_default(inquiry.index, inquiry.budget, account)
    others = OtherNames(
        inquiry, server, account.subject, account.linked.union(anchors.places), account.located, allowance
    )
    found = await others.of_accessors()
    if account.subject.resolves and not account.timed_out:
        found |= await others.of_aliases(dict.fromkeys(account.linked, Linked()) | account.verdicts)
    for module in sorted(account.modules):
        found |= await others.of_default_export(module)
    for place in found.keys() - account.linked:
        if place in account.verdicts:  # an accessor may bear the field's own name
            account.verdicts[place] = found[place]
        else:
            account.by_other_names[place] = found[place]
    for place, relation in (await relations.of_linked(account.verdicts, allowance.short())).items():
        account.verdicts[place] = Linked("override" if relation is Relation.OVERRIDE else "overridden")
    if log.isEnabledFor(logging.DEBUG):
        _log_rules(inquiry.files, account)


def _link_its_own_places(account: Account, anchors: Anchors) -> None:
    """A server may leave the declaration out. Where the syntax is not known, that may be the place asked about."""
    declaring = (each for each in anchors.places if each.role.declaration)
    own = {each for each in declaring if not (each.role.imported or each.role.conditional)}
    if account.located and not any(each.document.has_syntax for each in account.asked):
        own.update(anchors.places, account.asked)
    account.verdicts |= {each: Linked() for each in own if isinstance(account.verdicts.get(each), Possible)}


def _set_aside_linked(
    files: Files, selection: Selection, account: Account, matches: Sequence[Occurrence]
) -> list[Occurrence]:
    """Return the rest.

    Two kinds of place are linked by their lines. In a file that is not UTF-8, the server's columns cannot be matched.
    And in `Bell a(1)`, it puts the constructor's reference on `a`.
    """

    is_constructor = any(each.is_constructor for each in account.subject.declarations)
    all_lines = set(map(files.line_of, account.located))
    constructions = set(map(files.line_of, account.unnamed if is_constructor else ()))
    rest = []
    for document, some in by_document(matches).items():
        is_wanted, lines = selection.wants(document.path), constructions if document.utf8 else all_lines
        for each in some:
            if lines and each.line in lines:
                account.linked.add(each)
            if not is_wanted:
                account.left_out += each not in account.linked
            elif each in account.linked:
                account.verdicts[each] = Linked()
            else:
                rest.append(each)
    return rest


async def _exporting_as_default(index: Index, budget: Budget, account: Account) -> set[str]:
    may_export = account.subject.language.modules.may_export_as_default
    places = (each for each in account.linked if may_export(each.document.text, *each.span))
    likely = await sized(lambda: by_document(places), large=are_many(account.linked))

    def pick(document: Document) -> list[str]:
        return [document.path for each in likely[document] if each.start in document.facts.exported]

    return set((await index.select([each for each in likely if each.has_syntax], pick, budget.half())).items)


def _log_rules(files: Files, account: Account) -> None:
    for occurrence, verdict in account.verdicts.items():
        if isinstance(verdict, RuledOut):
            log.debug("ruled out %s: %s", files.place(occurrence), verdict.rule)
