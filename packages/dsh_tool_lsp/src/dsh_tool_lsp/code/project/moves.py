"""Whether the files that bear on an answer changed while it was made."""

from collections.abc import Collection

from dsh_lsp.disk import Kind
from dsh_lsp.kit.threads import are_many, sized
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.render.places import File


async def moved_files(files: Files, named: Collection[File]) -> list[str]:
    """Their names. A call rests on those that it names or read; where events come, a search on all source files."""
    paths = {file.path for file in named if file.path and file.inside}
    if not files.feeds:
        moved = await files.differing(paths | files.asked)
    else:
        for feed in files.feeds.values():
            await feed.look_at({*paths, *files.asked, *files.documents})
        changes = [change for feed in files.feeds.values() for change in await feed.take() if not change.package]
        changed, gone = [each.path for each in changes], {each.path for each in changes if each.kind is Kind.DELETED}
        listed = await files.all() if changed else frozenset()

        def bears_on_it(path: str) -> bool:
            is_known = path in listed or path in gone or path in files.documents
            return path in paths or (is_known and files.is_code(path))

        moved = await sized(lambda: list(filter(bears_on_it, changed)), large=are_many(changed))
    return sorted({files.name_of(path) for path in moved})
