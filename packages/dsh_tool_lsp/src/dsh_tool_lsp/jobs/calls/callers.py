"""`incomingCalls`. Every reference that may call the function is a caller, or possible."""

from dsh_lsp.kit.threads import are_many, sized
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.jobs.calls.levels import Neighbours, by_levels
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.possible import note_the_rest
from dsh_tool_lsp.meaning.calls.callers import Caller, callers_among
from dsh_tool_lsp.meaning.targets.target import Target, explain_miss
from dsh_tool_lsp.meaning.uses import KIN_LABELS, find_uses
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order


async def callers(job: Job) -> Listing:
    return await by_levels(job, _expand, _label, "too, which may call it")


def _label(place: Place, callee: str) -> Place:
    label = f"{place.label[:-1]}, calls {callee[:200]})"
    return place._replace(label=label, fields=(*place.fields, ("callee", callee)))


async def _expand(job: Job, target: Target) -> Neighbours:
    uses = await find_uses(job, target)
    if not target.word and not uses.located:
        job.remarks.note(explain_miss(target))
    found = await callers_among(job, target, uses)
    if not found.sure:
        note_the_rest(job.remarks, job.terms, job.arguments, uses, has_uses=bool(found.possible))
    shown = (_place(job.files, each, uses.kin_at(each.site)) for each in found.sure)
    places = await sized(lambda: in_order(shown, job.files.is_ignored), large=are_many(found.sure))
    onward = [each.function for each in found.sure if each.function]
    return Neighbours(places, found.possible, onward, uses.account.subject.declarations, uses.tier)


def _place(files: Files, caller: Caller, kin: str) -> Place:
    label = f"(in {caller.name[:200]}, {KIN_LABELS[kin]})" if kin else f"(in {caller.name[:200]})"
    fields = [("caller", caller.name), *([("kin", kin)] if kin else [])]
    return files.place(caller.site)._replace(label=label, fields=tuple(fields))
