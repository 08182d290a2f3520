"""`outgoingCalls`. Every call that is written in the body is resolved, or possible."""

from collections.abc import Sequence

from dsh_lsp import Call, Location, Position, Source
from dsh_lsp.kit.threads import each_in_thread, in_thread
from dsh_lsp.model.requests import OutgoingCalls
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.calls.chains import chains
from dsh_tool_lsp.jobs.calls.levels import Neighbours, by_levels
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.possible import why_unanswered
from dsh_tool_lsp.jobs.references.relatives import as_possible
from dsh_tool_lsp.meaning.account.judge import why_unresolved
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.calls.overrides import class_that_calls_itself, is_of_the_base, overrides_run_by
from dsh_tool_lsp.meaning.kinship.kinship import Kinship
from dsh_tool_lsp.meaning.symbols.names import parse_name
from dsh_tool_lsp.meaning.targets.declared import landing_at, meanings_of, meant_by
from dsh_tool_lsp.meaning.targets.target import Target
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order

_MAX_FOR_THE_SERVER = 2000


async def callees(job: Job) -> Listing:
    if job.arguments.to:
        return await chains(job)
    return await by_levels(job, _expand, _label, "too: the server cannot tell what they call")


def _label(place: Place, caller: str) -> Place:
    label = f"{place.label[:-1]}, " if place.label else "("
    return place._replace(label=f"{label}called by {caller[:200]})", fields=(*place.fields, ("caller", caller)))


async def _expand(job: Job, target: Target) -> Neighbours:
    await job.files.feed()
    meant, callees = await meant_by(job, target), _Callees(job)
    functions = meant.declarations[:1]
    for other in target.others:
        functions += (await meant_by(job, other)).declarations[:1]
    functions = [each for each in dict.fromkeys(functions) if job.files.is_inside(each.path)]
    for function in functions:
        await callees.add_those_of(function)
    if not functions:
        await callees.add_the_servers(target.source, target.position)
        if not callees.places and not job.files.of_source(target.source).has_syntax:
            job.remarks.warn("the syntax of this file is not known, so only the server could name its calls")
        elif not callees.places and (meant.declarations or meant.others):
            job.remarks.note(f'"{target.name}" is no function with a body in the workspace')
    once = {each[:3]: each for each in sorted(callees.places, key=lambda each: each.label, reverse=True)}
    places = await in_thread(lambda _: in_order(once.values()))
    return Neighbours(places, callees.possible, callees.onward, functions)


class _Callees:
    def __init__(self, job: Job) -> None:
        self._job = job
        self.places: set[Place] = set()
        self.possible: dict[Occurrence, Possible] = {}
        self.onward: list[Declaration] = []

    async def add_those_of(self, function: Declaration) -> None:
        job, document = self._job, self._job.files.document(function.path)
        sites = await in_thread(lambda _: document.calls_in(function.offset + len(function.name), function.extent[1]))
        source, written = job.files.source(document), sites
        known_before = len(self.onward)
        if source and len(sites) <= _MAX_FOR_THE_SERVER:
            calls = await self.add_the_servers(source, function.position)
            known = {(at.range.start.line, _name_of(call)) for call in calls for at in call.sites}
            sites = [each for each in sites if (each.position.line, each.name) not in known]
        answers = await job.servers.definitions(sites, job.budget.most())
        meanings = await meanings_of(job, {(answers.at(site)[0], site.name) for site in answers if answers.at(site)})

        def add_all(_: object) -> None:
            for site in sites:
                if unanswered := why_unanswered(job, answers, site):
                    self.possible[site] = unanswered
                elif answer := answers.at(site):
                    self._add(site, answer[0], meanings[answer[0], site.name])
                elif not document.language.calling.library_has_no_source:
                    self.possible[site] = Possible(why_unresolved(site.role, document.language))

        await in_thread(add_all)
        await self._add_overrides(written, self.onward[known_before:])

    async def _add_overrides(self, sites: Sequence[Occurrence], called: Sequence[Declaration]) -> None:
        """A call of a method of the project may run any override of it."""
        job = self._job
        for member in dict.fromkeys(each for each in called if each.is_member and job.files.is_own(each.path)):
            kinship = Kinship(job, job.files.language_of(member), job.budget.half())
            namesakes = [each for each in await kinship.classes.named(member.name) if each.is_member]
            calls = {(is_of_the_base(at), class_that_calls_itself(at)): at for at in sites if at.name == member.name}
            for site in calls.values():
                for kin in await overrides_run_by(site, member, namesakes, kinship):
                    if kin.sure:
                        label, fields = f"(overrides {member.qualified[:200]})", (("overrides", member.qualified),)
                        self.places.add(job.place(kin.declaration)._replace(label=label, fields=fields))
                        self.onward.append(kin.declaration)
                    else:
                        self.possible[job.files.occurrence_of(kin.declaration)] = as_possible(kin)

    async def add_the_servers(self, source: Source, position: Position) -> Sequence[Call]:
        """It knows the calls that are not written, such as those of operators."""
        job = self._job
        calls: Sequence[Call] = ()
        derived = "this is derived from the calls that are written, as {cause}"
        with job.remarks.optional("calls that are not written may be missing", if_unsupported=derived):
            calls = (await job.servers.ask(OutgoingCalls(source, position), job.budget.half())).calls
        named = {(call.symbol.location, _name_of(call)) for call in calls}
        landings = await each_in_thread(lambda at: landing_at(job, *at), named)
        at_the_top = {key for key, landing in landings.items() if not landing and key[0].range.end == Position(0, 0)}
        calls = [call for call in calls if (call.symbol.location, _name_of(call)) not in at_the_top]
        for (location, name), landing in landings.items():
            if (location, name) in at_the_top:  # it knows only the file, and the call's definition says more
                continue
            self._add_place(job.place(landing or location), name)
            if landing and landing.role.declaration:
                self.onward.append(landing.role.declaration)
        return calls

    def _add_place(self, place: Place, name: str) -> None:
        """One whose source line may not be shown has at least its name."""
        shows_source = self._job.files.shows_source(place.file)
        self.places.add(place if shows_source else place._replace(text=name[:200], fields=(("name", name),)))

    def _add(self, site: Occurrence, location: Location, meaning: Occurrence | Declaration | None) -> None:
        job = self._job
        if isinstance(meaning, Occurrence) and meaning.role.imported and meaning.document is site.document:
            self.possible[site] = Possible(Reason.IMPORT)
        elif not isinstance(meaning, Declaration):
            self._add_place(job.place(location), site.name)
        elif meaning.scope and meaning.sort in (Sort.PARAMETER, Sort.VARIABLE) and "holder" not in meaning.marks:
            self.possible[site] = Possible(Reason.INDIRECT)
        elif not (meaning.sort is Sort.TYPE and (site.document.language.calling.calls_convert or not site.role.called)):
            self._add_place(job.place(meaning), meaning.name)
            self.onward.append(meaning)


def _name_of(call: Call) -> str:
    return parse_name(call.symbol.name.partition(" : ")[0]).name
