"""`outgoingCalls`. Every call that is written in the body is resolved, or possible."""

from collections.abc import Sequence
from functools import partial

from dsh_lsp import Call, ErrorCode, Location, LspError, Position, Source
from dsh_lsp.kit.threads import Check, in_thread
from dsh_lsp.model.requests import OutgoingCalls
from dsh_tool_lsp.account.judge import why_unresolved
from dsh_tool_lsp.account.verdicts import Possible, Reason
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.languages.values import Declaration, Sort
from dsh_tool_lsp.operations.declared import followed, landing_at, meant_by, passed_on
from dsh_tool_lsp.operations.levels import Step, by_levels
from dsh_tool_lsp.operations.target import Target
from dsh_tool_lsp.project.servers import Failed, locations_of
from dsh_tool_lsp.remarks import cause_of
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order
from dsh_tool_lsp.source.document import Occurrence
from dsh_tool_lsp.symbols.names import parse_name

_MAX_FOR_THE_SERVER = 2000


async def callees(job: Job) -> Listing:
    return await by_levels(job, _expand, _label, "too: the server cannot tell what they call")


def _label(place: Place, caller: str) -> Place:
    return place._replace(label=f"(called by {caller[:200]})", fields=(*place.fields, ("caller", caller)))


async def _expand(job: Job, target: Target) -> Step:
    await job.files.feed()
    meant, callees = await meant_by(job, target), _Callees(job)
    functions = meant.declarations[:1]
    for other in target.others:
        functions += (await meant_by(job, other)).declarations[:1]
    functions = [each for each in dict.fromkeys(functions) if job.files.namer.of_path(each.path).inside]
    for function in functions:
        await callees.add_those_of(function)
    if not functions:
        await callees.add_the_servers(target.source, target.position)
        if not callees.places and (meant.declarations or meant.others):
            job.remarks.note(f'"{target.name}" is no function with a body in the workspace')
    places = await in_thread(lambda _: in_order(callees.places))
    return Step(places, callees.possible, callees.onward, functions)


class _Callees:
    def __init__(self, job: Job) -> None:
        self._job = job
        self.places: set[Place] = set()
        self.possible: dict[Occurrence, Possible] = {}
        self.onward: list[Declaration] = []

    async def add_those_of(self, function: Declaration) -> None:
        job, document = self._job, self._job.files.document(function.path)
        sites = await in_thread(lambda _: document.calls_in(function.offset + len(function.name), function.extent[1]))
        source = job.files.source(document)
        if source and len(sites) <= _MAX_FOR_THE_SERVER:
            calls = await self.add_the_servers(source, function.position)
            known = {(at.range.start.line, _name_of(call)) for call in calls for at in call.sites}
            sites = [each for each in sites if (each.position.line, each.name) not in known]
        answers = await job.servers.definitions(sites, job.budget.part(0.7))
        named = ((found[0], site.name) for site in answers if (found := locations_of(answers, site)))
        landings = await in_thread(lambda check: self._land(set(named), check))
        meanings = {key: await self._meaning(landing) for key, landing in landings.items()}

        def add_all(_: object) -> None:
            for site in sites:
                answer = answers.get(site)
                if answer is None:
                    self.possible[site] = Possible(Reason.UNCHECKED if source else Reason.UNSERVED)
                elif isinstance(answer, Failed):
                    self.possible[site] = Possible(Reason.FAILED, answer.cause)
                elif answer:
                    self._add(site, answer[0], meanings[answer[0], site.name])
                elif not document.language.library_has_no_source:
                    self.possible[site] = Possible(why_unresolved(site.role, document.language))

        await in_thread(add_all)

    async def add_the_servers(self, source: Source, position: Position) -> Sequence[Call]:
        """It knows the calls that are not written, such as those of operators."""
        job = self._job
        try:
            calls = (await job.servers.ask(OutgoingCalls(source, position), job.budget.part(0.6))).calls
        except LspError as error:
            if job.servers.can_derive(source, error):
                job.remarks.note("the server has no outgoing calls, so this is derived from the calls written")
            elif error.code is ErrorCode.UNSUPPORTED_OPERATION:
                raise
            else:
                job.remarks.warn(f"calls that are not written may be missing: {cause_of(error)}")
            return ()
        landings = await in_thread(partial(self._land, {(call.symbol.location, _name_of(call)) for call in calls}))
        at_the_top = {key for key, landing in landings.items() if not landing and key[0].range.end == Position(0, 0)}
        calls = [call for call in calls if (call.symbol.location, _name_of(call)) not in at_the_top]
        for (location, name), landing in landings.items():
            if (location, name) in at_the_top:  # it knows only the file, and the call's definition says more
                continue
            self._add_place(job.place(landing) if landing else job.files.namer.place(location), name)
            if landing and landing.role.declaration:
                self.onward.append(landing.role.declaration)
        return calls

    def _add_place(self, place: Place, name: str) -> None:
        """One whose source line may not be shown has at least its name."""
        shows_source = place.file.path and (place.file.inside or self._job.options.follow_dependencies)
        self.places.add(place if shows_source else place._replace(text=name[:200], fields=(("name", name),)))

    def _land(self, named: set[tuple[Location, str]], check: Check) -> dict[tuple[Location, str], Occurrence | None]:
        landings = {}
        for location, name in named:
            check()
            landings[location, name] = landing_at(self._job, location, name)
        return landings

    async def _meaning(self, landing: Occurrence | None) -> Occurrence | Declaration | None:
        if landing and passed_on(landing):
            return await followed(self._job, landing) or landing
        return landing and (landing.role.declaration or landing)

    def _add(self, site: Occurrence, location: Location, meaning: Occurrence | Declaration | None) -> None:
        job = self._job
        if isinstance(meaning, Occurrence) and meaning.role.imported and meaning.document is site.document:
            self.possible[site] = Possible(Reason.IMPORT)
        elif not isinstance(meaning, Declaration):
            self._add_place(job.files.namer.place(location), site.name)
        elif meaning.scope and meaning.sort in (Sort.PARAMETER, Sort.VARIABLE) and "holder" not in meaning.marks:
            self.possible[site] = Possible(Reason.INDIRECT)
        elif not (meaning.sort is Sort.TYPE and (site.document.language.calls_convert or not site.role.called)):
            self._add_place(job.place(job.files.occurrence_of(meaning)), meaning.name)
            self.onward.append(meaning)


def _name_of(call: Call) -> str:
    return parse_name(call.symbol.name.partition(" : ")[0]).name
