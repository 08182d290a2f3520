"""What a change of parameters must heed."""

from dsh_tool_lsp.code.languages.signatures import Signatures
from dsh_tool_lsp.code.languages.statements import Taken, Taking

# Those whose last word no other package of the library has.
_STANDARD = (
    "bufio bytes context crypto/tls database/sql encoding/json errors fmt io io/fs log log/slog math math/big net "
    "net/http net/url os path/filepath reflect regexp strconv strings sync sync/atomic testing time"
)


class GoSignatures(Signatures):
    around_parameter = ("package p\nfunc f(", ") {}\n")
    adds_imports = True
    around_call = ("package p\nvar _ = ", "\n")
    names_all_or_none = True
    unbound_through_types = True
    needs_last_comma = True

    def standard_import(self, name: str, *, is_qualifier: bool) -> Taken | None:
        paths = (each for each in _STANDARD.split() if is_qualifier and each.rpartition("/")[2] == name)
        return next((Taken(each, how=Taking.MODULE) for each in paths), None)
