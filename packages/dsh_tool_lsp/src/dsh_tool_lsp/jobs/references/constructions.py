"""The constructions that give a field its value, and are no reference to it."""

from collections.abc import Collection

from dsh_lsp.kit.threads import each_in_thread, in_thread
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.code.source.writes import fills_by_order, rank_among_fields
from dsh_tool_lsp.meaning.account.account import Account
from dsh_tool_lsp.meaning.account.known import Subject
from dsh_tool_lsp.meaning.account.verdicts import RuledOut
from dsh_tool_lsp.meaning.inquiry import Inquiry


async def keywords_of(inquiry: Inquiry, account: Account, constructors: Collection[Declaration]) -> list[Occurrence]:
    """The keywords that name a parameter which is called as the field is, of some constructors that write the field."""
    if not constructors:
        return []
    budget = inquiry.budget.half()
    others = [place for place, verdict in account.verdicts.items() if isinstance(verdict, RuledOut)]
    keywords = [place for place, role in (await inquiry.index.roles(others, budget)).items() if role.keyword]
    answers = await inquiry.servers.definitions(keywords, budget)

    def is_of_a_constructor(keyword: Occurrence) -> bool:
        meant = (each.role.declaration for each in answers.landings(keyword) if each)
        return any(each and each.sort is Sort.PARAMETER and each.parent in constructors for each in meant)

    return await in_thread(lambda _: list(filter(is_of_a_constructor, keywords)))


async def filling_by_order(inquiry: Inquiry, subject: Subject) -> list[Occurrence]:
    """Where its class or an heir is made of values in a row, so that the field is written and not named."""
    found = []
    for field in (each for each in subject.declarations if inquiry.files.is_own(each.path)):
        found += await _constructions(inquiry, field)
    return found


async def _constructions(inquiry: Inquiry, field: Declaration) -> list[Occurrence]:
    files, index, budget = inquiry.files, inquiry.index, inquiry.budget.half()
    document, owner = files.document(field.path), field.owner
    rank = await in_thread(lambda _: rank_among_fields(field, document))
    if rank is None or not (owner and owner.name):
        return []
    if any(each.is_constructor and each.owner == owner for each in document.facts.declarations):
        return []  # that constructor writes the field by its name
    classes = {owner, *(await index.heirs([owner.name], document.language, budget)).items}
    names = sorted({each.name for each in classes if each.name})
    places = [place for name in names for place in (await index.places(name, document.language)).items]
    own = [each for each in places if each.document.language.family == document.language.family]
    fills = await each_in_thread(lambda each: fills_by_order(each, rank), own)
    filling = [each for each in own if fills[each]]
    answers, paths = await inquiry.servers.definitions(filling, budget), {each.path for each in classes}

    def is_a_namesake(place: Occurrence) -> bool:
        return bool(answers.at(place)) and paths.isdisjoint(map(files.path_of, answers.at(place)))

    return [each for each in filling if not is_a_namesake(each)]
