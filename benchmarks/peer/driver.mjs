// The TypeScript dsh-lsp packages behind a line protocol: node driver.mjs LSP_JSON WORKSPACE
// It prints an empty object once it is mounted, then one JSON answer for each line of arguments.
import fs from 'node:fs'
import readline from 'node:readline'
import { Context } from '@deepseek-ai/cordis'
import localFiles from '@deepseek-ai/dsh-fs-local'
import lsp from '@deepseek-ai/dsh-lsp'
import * as stdio from '@deepseek-ai/dsh-lsp-stdio'
import localProcesses from '@deepseek-ai/dsh-subprocess-local'

const [, , config, workspaceRoot] = process.argv
const { servers } = JSON.parse(fs.readFileSync(config, 'utf8'))
const say = value => process.stdout.write(`${JSON.stringify(value)}\n`)

const app = new Context()
await app.plugin(localFiles)
await app.plugin(localProcesses)
await app.plugin(lsp)
await app.plugin(stdio, { servers })
say({})

for await (const line of readline.createInterface({ input: process.stdin })) {
  const call = JSON.parse(line)
  const query = {
    operation: call.operation,
    filePath: call.file_path,
    position: { line: call.line - 1, character: call.character - 1 },
    workspaceRoot,
  }
  try {
    say(await app.lsp.query(query, AbortSignal.timeout(60_000)))
  } catch (error) {
    say({ error: error.message })
  }
}
await app.fiber.dispose()
