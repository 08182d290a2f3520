"""Every place of a symbol, under any of its names, as a deletion needs them."""

from typing import NamedTuple

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.account.verdicts import Possible, Text
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.targets.target import target_at
from dsh_tool_lsp.meaning.uses import find_uses


class Usage(NamedTuple):
    sure: list[Occurrence]
    possible: dict[Occurrence, Possible]
    mentions: list[Occurrence]


async def usage_of(inquiry: Inquiry, own: Declaration) -> Usage:
    """A constructor is used by the calls of its class."""
    aside = inquiry.aside(inquiry.budget)
    uses = await find_uses(aside, target_at(inquiry.files, own))
    account = uses.account
    if account.timed_out:
        raise account.timed_out
    inquiry.remarks.take_over(aside.remarks)
    texts = [each for each, verdict in account.verdicts.items() if isinstance(verdict, Text)]
    roles = await inquiry.index.roles(texts, inquiry.budget.half())
    unnamed = await in_thread(lambda _: list(filter(None, map(inquiry.files.name_at, account.unnamed))))
    mentions = [each for each in texts if not roles[each].imported]
    return Usage(list(dict.fromkeys([*account.linked, *uses.found, *unnamed])), uses.possible, mentions)
