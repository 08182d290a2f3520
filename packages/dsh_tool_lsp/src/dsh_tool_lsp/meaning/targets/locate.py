"""From a call's arguments to its target."""

from dsh_lsp.kit.threads import sized
from dsh_tool_lsp.asking.arguments import Arguments
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.targets.byposition import target_in
from dsh_tool_lsp.meaning.targets.target import Target

_LARGE_TEXT = 1 << 18


async def locate(inquiry: Inquiry, arguments: Arguments) -> Target:
    if arguments.line is None:
        from dsh_tool_lsp.meaning.targets.byname import target_named  # a call by position does without it

        return await target_named(inquiry, arguments)
    source = inquiry.files.read(arguments.file_path)
    large = len(source.text) > _LARGE_TEXT
    return await sized(lambda: target_in(source, arguments, inquiry.remarks, inquiry.terms), large=large)
