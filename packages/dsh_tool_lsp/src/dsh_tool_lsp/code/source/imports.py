"""A file's imports, from the matches of `modules.scm`. docs/languages.md lists the captures."""

from collections.abc import Sequence

from dsh_tool_lsp.code.languages.values import Import, Span
from dsh_tool_lsp.code.source.tree import Captures, ParseTree, span_of


def imports_in(tree: ParseTree, matches: Sequence[Captures]) -> list[Import]:
    """Several patterns may speak of one import. It is known by its module's place, or by the call that loads it."""
    loaded = {span_of(each["load"][0]): _module_in(each) for each in matches if "load" in each and "module" in each}
    parts: dict[Span, Captures] = {}
    for captures in matches:
        module = _module_in(captures)
        if module is None and "load" in captures:
            module = loaded.get(span_of(captures["load"][0]))
        if module is not None:
            for capture, nodes in captures.items():
                parts.setdefault(module, {}).setdefault(capture, []).extend(nodes)
    return [_import(tree, module, parts[module]) for module in sorted(parts)]


def _module_in(captures: Captures) -> Span | None:
    if "module.quoted" in captures:
        start, end = span_of(captures["module.quoted"][0])
        return start + 1, end - 1
    return span_of(captures["module"][0]) if "module" in captures else None


def _import(tree: ParseTree, module: Span, parts: Captures) -> Import:
    taken, aliases, defaults = (parts.get(each, []) for each in ("taken", "module.alias", "default.name"))
    return Import(
        module=tree.text[slice(*module)],
        offset=module[0],
        names=tuple(map(tree.of, taken)),
        name_offsets=tuple(each.start_byte for each in taken),
        alias=tree.of(aliases[-1]) if aliases else "",
        takes_all="all" in parts and not (taken or aliases),
        takes_default=bool("default" in parts or defaults) and "others" not in parts,
        default_name=tree.of(defaults[-1]) if defaults else "",
        default_offset=defaults[-1].start_byte if defaults else 0,
        is_eager="eager" in parts,
        is_for_types="for.types" in parts,
    )
