"""The calls of the accessors that a tool of the build makes for a field."""

from dsh_lsp import Location
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.account.search import find_everywhere
from dsh_tool_lsp.account.verdicts import Linked, Possible, Reason, Verdict
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.languages.values import Declaration, Sort
from dsh_tool_lsp.project.servers import locations_of
from dsh_tool_lsp.project.syntax import learn_roles
from dsh_tool_lsp.source.document import Occurrence


async def accessor_calls(job: Job, field: Declaration) -> dict[Occurrence, Verdict]:
    """Those that are linked or possible. A server puts such a method on the field, or on an annotation of its class."""
    files, home, budget = job.files, job.files.document(field.path), job.budget.part(0.5)
    names = home.language.generated_names(field, home.text)
    places = [place for name in names for place in await find_everywhere(files, name, home.language)]
    places = [
        each for each in places if each.document.language is home.language and job.selection.wants(each.document.path)
    ]
    await learn_roles(places, budget)
    calls = [each for each in places if not each.role.text and (each.role.called or each.name != field.name)]
    calls = [each for each in calls if not each.role.declaration]
    answers = await job.servers.definitions(calls, budget)

    def is_generated(location: Location, name: str) -> bool:
        if files.namer.path_of(location.uri) != field.path or not field.owner:
            return False
        written = files.occurrence_at(location, name)
        if written:
            home.learn([written.span])
        is_by_hand = written and written.role.declaration and written.role.declaration.sort is Sort.FUNCTION
        return not is_by_hand and field.owner.holds(field.path, home.grid.offset(location.range.start))

    def judge(_: object) -> dict[Occurrence, Verdict]:
        verdicts: dict[Occurrence, Verdict] = {}
        for call in calls:
            answer = locations_of(answers, call)
            if not answer:
                verdicts[call] = Possible(Reason.GENERATED)
            elif any(is_generated(location, call.name) for location in answer):
                verdicts[call] = Linked()
        return verdicts

    return await in_thread(judge) if calls else {}
