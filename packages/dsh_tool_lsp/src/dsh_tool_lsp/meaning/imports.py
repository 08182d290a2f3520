"""What a server can add to the resolver of imports."""

from collections.abc import Sequence

from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.resolver import Fit, Link
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.meaning.servers import Servers


async def without_libraries(files: Files, servers: Servers, links: Sequence[Link], budget: Budget) -> list[Link]:
    """A doubtful link goes only if the server leads its import into a library. One is asked about for all alike."""

    def spelling(link: Link) -> tuple[str, str]:
        return link.written.module, link.target

    places = {spelling(each): each.place for each in links if each.fit is Fit.DOUBTFUL}
    answers = await servers.definitions(list(places.values()), budget)
    foreign = {key for key, place in places.items() if files.are_foreign(answers.at(place))}
    return [each for each in links if spelling(each) not in foreign]
