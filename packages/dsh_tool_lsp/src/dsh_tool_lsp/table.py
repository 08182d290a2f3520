"""One row for each operation. The schema, the checks of arguments and the commands are made from it."""

from typing import NamedTuple

POSITION = ("file_path", "line", "character", "symbol")
LIST = ("offset", "within")


class Operation(NamedTuple):
    """`run` names the function that answers, which is imported at its first use."""

    name: str
    command: str
    summary: str
    arguments: tuple[str, ...]
    run: str


OPERATIONS = {
    row.name: row
    for row in (
        Operation(
            "goToDefinition", "definition", "show where a symbol is defined", POSITION + LIST, "locate:definition"
        ),
        Operation(
            "findReferences",
            "references",
            "list the uses of a symbol, with its declaration",
            (*POSITION, *LIST, "mentions"),
            "references:references",
        ),
        Operation(
            "goToImplementation",
            "implementation",
            "list what implements an interface or a method",
            POSITION + LIST,
            "locate:implementation",
        ),
        Operation("hover", "hover", "show a symbol's type and documentation", POSITION, "hover:hover"),
    )
}
