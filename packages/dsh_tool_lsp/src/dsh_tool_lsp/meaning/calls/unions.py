"""The methods that a call may run where its receiver has one of several types, and a server names only the first."""

from dsh_lsp.model.requests import TypeDefinition
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.calls.graph import Edge, Graph, How
from dsh_tool_lsp.meaning.calls.overrides import class_that_calls_itself
from dsh_tool_lsp.meaning.calls.sites import holder_of
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.kinship import Kinship
from dsh_tool_lsp.meaning.targets.declared import meanings_of


class Unions:
    """It costs a request for each call, so the graph does not ask by itself."""

    def __init__(self, inquiry: Inquiry, graph: Graph, kinship: Kinship) -> None:
        self._inquiry, self._files, self._graph, self._kinship = inquiry, inquiry.files, graph, kinship
        self._types: dict[Occurrence, list[Declaration]] = {}

    async def into(self, method: Declaration) -> list[Edge]:
        """From the calls of its name that the server takes for another class's."""
        if not self._may_be_hidden(method):
            return []
        key, edges = self._graph.key, list[Edge]()
        calls = [each for each in await self._graph.places_of([method.name]) if each.role.called]
        for site, meanings, _ in await self._graph.resolve(calls, self._inquiry.budget):
            self._inquiry.budget.check()
            named = next((each for each in meanings.values() if isinstance(each, Declaration)), None)
            for other in await self.beside(site, named) if named and key(named) != key(method) else ():
                if key(other) == key(method):
                    edges.append(Edge(holder_of(site.role), site, method, How.CALL))
                elif any(
                    each.sure and each.declaration == method for each in await self._graph.overrides_at(site, other)
                ):
                    edges.append(Edge(holder_of(site.role), site, method, How.OVERRIDE))
        return edges

    async def beside(self, site: Occurrence, named: Declaration) -> list[Declaration]:
        """The methods of the receiver's other types, at a call for which the server has `named` one."""
        if not self._may_be_hidden(named) or class_that_calls_itself(site):
            return []
        if not any(
            each.is_member and each.owner != named.owner for each in await self._kinship.classes.named(site.name)
        ):
            return []
        if site not in self._types:
            self._types[site] = await self._types_of_the_receiver(site)
        methods = [method for each in self._types[site] for method in await self._kinship.inherited(each, named.name)]
        others = [each for each in methods if each.identity != named.identity]
        # For a container, the server gives the types of its items. The method that it named is of none of those.
        return others if len(others) < len(methods) else []

    def _may_be_hidden(self, method: Declaration) -> bool:
        is_a_method = method.is_member and method.sort is Sort.FUNCTION and not method.is_constructor
        return is_a_method and self._files.language_of(method).blind_spots.names_one_of_a_union

    async def _types_of_the_receiver(self, site: Occurrence) -> list[Declaration]:
        """Empty unless it is a name, and has several."""
        inquiry, source = self._inquiry, self._files.source(site.document)
        if not (source and site.receiver):
            return []
        request = TypeDefinition(source, site.receiver_place.asked_at)
        with inquiry.remarks.optional("the methods of a receiver's further types may be missing"):
            locations = (await inquiry.servers.ask_aside(request, inquiry.budget)).locations
            if len(locations) > 1:
                meant = await meanings_of(self._files, inquiry.servers, inquiry.budget, [(at, "") for at in locations])
                return [each for each in meant.values() if isinstance(each, Declaration) and each.sort is Sort.TYPE]
        return []
