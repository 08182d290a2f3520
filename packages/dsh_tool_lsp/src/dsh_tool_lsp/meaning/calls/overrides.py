"""Which overrides a call may run."""

from collections.abc import Collection

from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.declarations import ancestors
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.kinship.kin import Kin, Tie
from dsh_tool_lsp.meaning.kinship.kinship import Kinship


async def overrides_run_by(
    site: Occurrence, member: Declaration, namesakes: Collection[Declaration], kinship: Kinship
) -> list[Kin]:
    """`site` resolves to `member`. A class that only has the members of its interface is among them, and not sure."""
    others = [each for each in namesakes if each.identity != member.identity and each.sort is Sort.FUNCTION]
    if not others or member.is_constructor or is_of_the_base(site):
        return []
    is_structural = bool(member.owner and "structural" in member.owner.marks)
    family = await kinship.among_members([member], others, may_mix=False)
    below = [each for each in family if each.tie is Tie.BELOW or (each.tie is Tie.SHAPE and is_structural)]
    own = class_that_calls_itself(site)
    if own is None or own == member.owner:
        return below
    ancestry = await kinship.classes.ancestry(filter(None, (each.declaration.owner for each in below)))
    return [each for each in below if not each.declaration.owner or own in ancestry.ancestors(each.declaration.owner)]


def class_that_calls_itself(site: Occurrence) -> Declaration | None:
    """For `self.total()` and `super.total()`. Only that class and its heirs can be the receiver."""
    if site.receiver not in site.document.language.names.own_receivers and not is_of_the_base(site):
        return None
    holder = next((each for each in ancestors(site.role.inside) if each.sort in (Sort.TYPE, Sort.BLOCK)), None)
    return holder if holder and holder.kind == "class" else None


def is_of_the_base(site: Occurrence) -> bool:
    return site.receiver in site.document.language.names.base_receivers
