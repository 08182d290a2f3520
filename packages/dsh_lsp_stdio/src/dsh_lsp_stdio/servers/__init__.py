"""What each kind of server needs in order to be complete and fresh. docs/servers.md gives the reasons."""

import re

from dsh_lsp_stdio.entry.launch import Launch
from dsh_lsp_stdio.servers.clangd import Clangd
from dsh_lsp_stdio.servers.generic import CodePointServer, Profile
from dsh_lsp_stdio.servers.gopls import Gopls
from dsh_lsp_stdio.servers.pyright import Pyright
from dsh_lsp_stdio.servers.rust_analyzer import RustAnalyzer
from dsh_lsp_stdio.servers.typescript import TypeScript
from dsh_lsp_stdio.servers.typescript_native import NativeTypeScript

PROFILES = (Profile, Pyright, TypeScript, Gopls, RustAnalyzer, Clangd, NativeTypeScript, CodePointServer)

# A program's name may be followed by a version, a target or an extension: clangd-19, gopls.exe, pyright@1.1.
_SUFFIX = r"([-_@.](\d.*|latest|x86_64.*|aarch64.*|exe|cmd|bat|[cm]?js))?"


def profile_for(launch: Launch) -> type[Profile]:
    """The profile that the entry names; else that of the first known program in its command line."""
    named = launch.options.profile
    candidates = [profile for profile in PROFILES if named in (None, profile.name)]
    for word in (launch.options.command, *launch.options.args):
        parts = re.split(r"[/\\]", word.lower())
        packages = [parts[index + 1] for index, part in enumerate(parts[:-1]) if part == "node_modules"]
        for name in (parts[-1], *packages[-1:]):
            for profile in candidates:
                if any(re.fullmatch(re.escape(program) + _SUFFIX, name) for program in profile.programs):
                    return profile
    return candidates[0]
