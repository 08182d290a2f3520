"""From a line and a name or a column, counted from 1, to the position that a server is asked about."""

import re
from itertools import islice

from dsh_lsp import Position, Source
from dsh_lsp.kit.text import counted, find_word, is_word, split_lines, utf16_length, word_at
from dsh_tool_lsp.asking.arguments import Arguments, invalid
from dsh_tool_lsp.asking.remarks import Remarks
from dsh_tool_lsp.asking.terms import Terms
from dsh_tool_lsp.meaning.targets.target import Target
from dsh_tool_lsp.render.excerpt import excerpt

_QUALIFIER = re.compile(r".+(?:\.|::|->|:|\\|(?<=\w)#)(?=.)")
_DRESSED = re.compile(r"\A`|(?:(?<=\w)(?<!operator)\(\))?`?\Z")
_MAX_LISTED = 12


def target_in(source: Source, arguments: Arguments, remarks: Remarks, terms: Terms) -> Target:
    if arguments.symbol:
        arguments = arguments._replace(symbol=_DRESSED.sub("", arguments.symbol) or arguments.symbol)
    assert arguments.line
    lines = split_lines(source.text)
    length = len(lines) - (len(lines) > 1 and not lines[-1])
    if arguments.line > length:
        has = counted(length if source.text else 0, "line")
        raise invalid(f"line {arguments.line} is past the end of {arguments.file_path}, which has {has}")
    line = lines[arguments.line - 1]
    if arguments.symbol is None:
        column = arguments.character or 1
    else:
        columns = _columns(line, arguments.symbol)
        if not columns:
            raise invalid(_not_on_line(arguments.symbol, arguments.line, lines))
        column = _nearest(columns, arguments.character, _last_part(arguments.symbol))
        if len(columns) > 1 and arguments.character is None:
            others = " or ".join(map(str, columns[1:_MAX_LISTED]))
            how = "give column" if terms.of_command_line else "add character"
            remarks.note(
                f"{arguments.symbol} is on line {arguments.line} {len(columns)} times; this is the first, at "
                f"character {column}. For another, {how} {others}"
            )
    # LSP takes a column past the end of the line for its end, and not every server does.
    position = Position(arguments.line - 1, min(column - 1, utf16_length(line)))
    target = Target(source, position, column, line, word_at(line, column - 1))
    if column > utf16_length(line) and target.name:
        ending = f"which has {counted(position.character, 'character')}"
        remarks.note(
            f"character {column} is past the end of line {arguments.line}, {ending}; "
            f"this is about {target.name}, its last name"
        )
    return target


def _last_part(symbol: str) -> str:
    qualifier = _QUALIFIER.match(symbol)
    return symbol[qualifier.end() :] if qualifier else symbol


def _columns(line: str, symbol: str) -> list[int]:
    """Where the symbol's last part stands: with its qualifier if the line has that, else alone."""
    name = _last_part(symbol)
    indexes = [index + len(symbol) - len(name) for index in find_word(line, symbol)] or list(find_word(line, name))
    indexes = indexes or [index + 1 for index in find_word(line, f"${name}")]  # a variable, without its sigil
    if is_word(name[0]):  # `#total` is another name than `total`
        indexes = [index for index in indexes if line[index - 1 : index] != "#"] or indexes
    columns, column, previous = [], 1, 0
    for index in indexes:
        column += utf16_length(line[previous:index])
        columns.append(column)
        previous = index
    return columns


def _nearest(columns: list[int], character: int | None, name: str) -> int:
    if character is None:
        return columns[0]
    width = utf16_length(name)
    return min(columns, key=lambda column: max(column - character, character - (column + width - 1), 0))


def _not_on_line(symbol: str, number: int, lines: list[str]) -> str:
    name = _last_part(symbol)
    candidates = [at for at, line in enumerate(lines, 1) if name in line]
    by_distance = sorted(candidates, key=lambda at: abs(at - number))
    nearest = sorted(islice((at for at in by_distance if _columns(lines[at - 1], symbol)), 5))
    where = f"It is on line {', '.join(map(str, nearest))}" if nearest else "It is nowhere in this file"
    if len(nearest) > 1:
        where = f"The nearest lines that hold it are {', '.join(map(str, nearest))}"
    text = excerpt(lines[number - 1], 0)
    return f'"{symbol[:200]}" is not on line {number}, which {f"reads `{text}`" if text else "is blank"}. {where}'
