// Written by `dsh-lsp connect opencode`, which also replaces and removes it.
import { spawn } from "node:child_process"

const [PROGRAM, ...WORDS] = COMMAND
const EDITING = new Set(["edit", "write", "multiedit", "patch", "apply_patch", "bash"])

export const DshLsp = async ({ client, directory }) => {
  const started = new Set()

  // A failure is logged by the hook itself, and must not reach the agent's loop.
  const ask = (hook_event_name, session_id) =>
    new Promise((resolve) => {
      const hook = spawn(PROGRAM, WORDS, { cwd: directory, stdio: ["pipe", "pipe", "ignore"], timeout: 10000 })
      let output = ""
      hook.stdout.on("data", (piece) => (output += piece))
      hook.on("error", () => resolve(""))
      hook.on("close", () => resolve(output))
      hook.stdin.on("error", () => {})
      hook.stdin.end(JSON.stringify({ hook_event_name, session_id, cwd: directory }))
    })
      .then(JSON.parse)
      .catch(() => ({}))

  return {
    "chat.message": async ({ sessionID }) => {
      if (started.has(sessionID)) return
      started.add(sessionID)
      await ask("SessionStart", sessionID)
    },
    "tool.execute.after": async ({ tool, sessionID }, output) => {
      if (!EDITING.has(tool)) return
      const text = (await ask("PostToolUse", sessionID)).hookSpecificOutput?.additionalContext
      if (text) output.output += `\n\n${text}`
    },
    // A turn that the user has stopped is idle too, so the reminder waits for the next turn and starts none.
    event: async ({ event }) => {
      const id = event.properties?.sessionID
      if (event.type !== "session.idle" || !started.has(id)) return
      const { reason } = await ask("Stop", id)
      if (!reason) return
      const body = { noReply: true, parts: [{ type: "text", text: reason }] }
      await client.session.prompt({ path: { id }, body }).catch(() => {})
    },
  }
}
