"""TypeScript and JavaScript, with the files of components."""

from dsh_tool_lsp.code.languages.typescript.components import Astro, Mdx, Svelte, Vue
from dsh_tool_lsp.code.languages.typescript.scripts import TypeScript, WithJsx

LANGUAGES = [TypeScript(), WithJsx(), Vue(), Svelte(), Astro(), Mdx()]
