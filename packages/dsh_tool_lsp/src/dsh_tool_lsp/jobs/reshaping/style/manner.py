"""The quotes and the semicolon of a new import, as its file has them."""

from collections import Counter
from collections.abc import Iterable, Iterator

from dsh_tool_lsp.jobs.reshaping.style.desk import Desk
from dsh_tool_lsp.states.manuscript import Rewrite

_QUOTES = ("'", '"')


def match_manner(desk: Desk) -> Iterator[Rewrite]:
    yield from _quotes(desk)
    yield from _semicolons(desk)


def _is_foreign(desk: Desk, offset: int) -> bool:
    origin = desk.origin(offset)
    return origin is None or origin.path != desk.model.document.path


def _commonest(found: Iterable[str]) -> str | None:
    return next((each for each, _ in Counter(found).most_common(1)), None)


def _quotes(desk: Desk) -> Iterator[Rewrite]:
    galley, model = desk.galley, desk.model
    for node in (each for each in galley.marked("quoted") if _is_foreign(desk, each.start_byte)):
        openings = (model.text[each.start_byte] for each in model.marked("quoted") or model.marked("text"))
        quote = _commonest(each for each in openings if each in _QUOTES) or (desk.formatter and desk.formatter.quote)
        written = galley.of(node)
        if quote and written[0] in _QUOTES and written[0] != quote and set(written[1:-1]).isdisjoint("'\"\\"):
            yield Rewrite(node.start_byte, node.start_byte + 1, [quote])
            yield Rewrite(node.end_byte - 1, node.end_byte, [quote])


def _semicolons(desk: Desk) -> Iterator[Rewrite]:
    galley, model = desk.galley, desk.model
    for node in galley.marked("terminated"):
        end = node.end_byte
        is_new = _is_foreign(desk, node.start_byte) and _is_foreign(desk, end - 1)
        if not is_new or galley.text[end : galley.line_end(end)].strip():
            continue
        endings = (model.of(each)[-1] for each in model.marked("terminated") or model.marked("habitual"))
        ending = _commonest(";" if each == ";" else "" for each in endings)
        wanted = desk.formatter and desk.formatter.semicolons if ending is None else bool(ending)
        if wanted is not None and wanted != galley.of(node).endswith(";"):
            yield Rewrite(end, end, [";"]) if wanted else Rewrite(end - 1, end)
