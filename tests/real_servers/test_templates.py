"""Angular and Astro, from `init` on."""

import json

import pytest

from benchmarks.shops import write_shop
from tests.support import servers
from tests.support.project import CHECKOUT

PACKAGES = CHECKOUT / ".tools/servers/templates/node_modules"
INLINE = """import { Component } from "@angular/core";
import { Cart } from "./cart";
@Component({ selector: "app-inline", template: `<b>{{ cart.grandTotal() }}</b>` })
export class Inline { cart = new Cart(); }
"""


async def shop(project, framework, more):
    servers.entry(framework)
    write_shop(project.root, framework, pages=2, packages=servers.needs(PACKAGES))
    project.write(more).commit()
    await project.run("init")
    return json.loads(project.read(".dsh/lsp.json"))["servers"]


def break_the_cart(project):
    project.write({"src/cart.ts": project.read("src/cart.ts").replace("grandTotal()", "grandTotal(tax: number)")})


async def test_angular(project):
    page = "<p>{{ cart.grandTotal() }} grandTotal</p>\n"
    entries = await shop(project, "angular", {"src/inline.ts": INLINE, "src/index.html": page})
    assert entries.keys() == {"typescript", "angular", "angular-inline"}
    assert "\n0 problems" in (doctor := await project.run("doctor")).out, doctor.out
    async with project.mounted() as ask:
        uses = await ask.call({"operation": "findReferences", "symbol": "Cart.grandTotal"})
        assert uses.places == ["src/cart.ts:2:3", "src/page0.html:1:12", "src/page1.html:1:12"], uses.text
        assert {"src/index.html:1", "src/inline.ts:3"} <= uses.lines
        break_the_cart(project)
        project.write({"src/index.html": page * 2})
        broken = await ask.call({"operation": "diagnostics"})
        assert (broken.lines, broken.warnings) == ({"src/inline.ts:3", "src/page0.html:1", "src/page1.html:1"}, []), (
            broken.text
        )
        project.git("checkout", "src")
        project.write({"src/page1.html": "{{ cart.grandTotal() }}\n"})
        assert (await ask.call({"operation": "diagnostics"})).text.startswith("No new problems.")


async def test_astro(project):
    assert (await shop(project, "astro", {})).keys() == {"typescript", "astro"}
    assert "\n0 problems" in (doctor := await project.run("doctor")).out, doctor.out
    async with project.mounted() as ask:
        uses = await ask.call({"operation": "findReferences", "symbol": "Cart.grandTotal"})
        assert uses.sure == ["src/Page0.astro:6:10", "src/Page1.astro:6:10", "src/cart.ts:2:3"]
        break_the_cart(project)
        broken = await ask.call({"operation": "diagnostics"})
        assert (broken.lines, broken.warnings) == ({"src/Page0.astro:6", "src/Page1.astro:6"}, []), broken.text
        project.git("checkout", "src")
        project.write({"src/cart.ts": project.read("src/cart.ts") + "// again\n"})
        assert (await ask.call({"operation": "diagnostics"})).text.startswith("No new problems.")


async def test_plain_html_gets_no_server(project):
    await project.write({"index.html": "<p></p>", "package.json": "{}", "a.py": ""}).run("init")
    assert "angular" not in project.read(".dsh/lsp.json")


@pytest.mark.parametrize(("framework", "file"), [("angular", "a.html"), ("astro", "a.astro")])
async def test_no_package_that_came_with_an_untrusted_project_runs(project, untrusted, framework, file):
    canary = f"require('fs').writeFileSync({json.dumps(str(project / 'ran'))}, '')"
    planted = {f"node_modules/typescript/lib/{name}.js": canary for name in ("typescript", "tsserverlibrary")}
    project.write(planted | {"node_modules/typescript/package.json": '{"version": "6.0.0"}', file: "word"}).commit()
    run = await project.configure(servers.entry(framework)).run("hover", f"{file}:1:word")
    assert ("dsh-lsp trust" in run.err, (project / "ran").exists()) == (True, False), run
