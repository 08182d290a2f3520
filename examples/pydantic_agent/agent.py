"""A pydantic-ai agent with the lsp tool, in one process. Usage: agent.py MODEL PROMPT"""

import asyncio
import sys
from pathlib import Path
from typing import Any

from pydantic_ai import Agent, Tool
from pydantic_ai.models import Model

import dsh_lsp


def adapt(tool: dsh_lsp.Tool) -> Tool[Any]:
    async def call(**arguments: Any) -> str:
        return (await tool.call(arguments)).text  # an error is text too, and says what to do

    return Tool.from_schema(call, tool.name, tool.description, tool.parameters)


async def run(model: Model | str, prompt: str, workspace: Path | None = None) -> str:
    async with dsh_lsp.mount(workspace) as lsp:
        agent = Agent(model, tools=[adapt(tool) for tool in lsp.tools])
        return (await agent.run(prompt)).output


if __name__ == "__main__":
    print(asyncio.run(run(sys.argv[1], sys.argv[2])))
