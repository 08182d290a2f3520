"""The patch that deletes the dead code of a survey."""

from collections.abc import Collection, Mapping

from dsh_lsp.kit.text import counted
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.offer import can_be_patched
from dsh_tool_lsp.jobs.reshaping.deletion import Deletion
from dsh_tool_lsp.jobs.reshaping.finish import finish, whole
from dsh_tool_lsp.jobs.reshaping.usage import usage_of
from dsh_tool_lsp.jobs.unused.graph import Candidate
from dsh_tool_lsp.jobs.unused.survey import Survey
from dsh_tool_lsp.render.listing import Listing

_MAX_NAMED = 20


async def deletion_of(job: Job, survey: Survey, dead: Mapping[Candidate, bool]) -> Listing | None:
    """`dead` says of each whether it is exported. None if none of them can go."""
    job, files = whole(job), job.files
    going = await in_thread(lambda _: _that_can_go(files, survey, dead))
    if staying := [each for each in dead if each not in going and each.holder not in dead]:
        left = some_of(sorted(each.first.qualified for each in staying))
        job.remarks.note(f"left, as code that stays uses them or shares their statement: {left}")
    if not going:
        return None
    deletion = await in_thread(lambda _: _deletion(files, survey, going))
    usages = [await usage_of(job, each.first) for each in going if each.importers or each.is_in_list_of_exports]
    await in_thread(lambda _: deletion.take_entries(place for each in usages for place in each.sure))
    await in_thread(lambda _: deletion.take_own_exports([place for each in usages for place in each.possible]))
    names = sorted(each.first.qualified for each in going if each.holder not in going)
    job.remarks.note(f"it deletes {some_of(names, _MAX_NAMED)}")
    if exported := sorted(each.first.qualified for each in going if dead.get(each) and each.holder not in going):
        job.remarks.note(f"exported, so that in a library its users may need them: {some_of(exported, _MAX_NAMED)}")
    what = f"{counted(len(names), 'unused declaration')} {'is' if len(names) == 1 else 'are'} deleted"
    return await finish(job, await deletion.reshaping(job, what))


def _deletion(files: Files, survey: Survey, going: Collection[Candidate]) -> Deletion:
    blocks = [block for block, extended in survey.candidates.extended_by.items() if extended in going]
    return Deletion(files, [*blocks, *(each for candidate in going for each in candidate.declarations)])


def _that_can_go(files: Files, survey: Survey, dead: Collection[Candidate]) -> set[Candidate]:
    """Dead code that was not asked about stays, and so must all that it uses. It blocks."""
    going = {each for each in dead if all(can_be_patched(files, files.occurrence_of(one)) for one in each.declarations)}
    going.update(member for each in list(going) for member in survey.candidates.inside(each))
    while True:
        shared = {(each.path, each.extent) for each in _deletion(files, survey, going).bystanders()}
        needed = {each for each in going if not each.all_users <= going and each.holder not in going}
        entangled = {each for each in going if any((one.path, one.extent) in shared for one in each.declarations)}
        if not (needed or entangled):
            return going
        going -= needed | entangled
