// Written by `dsh-lsp connect opencode`, which also replaces and removes it.
import { spawn } from "node:child_process"

const [PROGRAM, ...WORDS] = COMMAND
const EDITING = new Set(["edit", "write", "multiedit", "patch", "apply_patch", "bash"])

export const DshLsp = async ({ client, directory }) => {
  const started = new Set()
  const latest = new Map() // by session, the user's last message

  const remember = (message) => {
    const known = latest.get(message.sessionID)
    if (!(known?.time?.created > message.time?.created)) latest.set(message.sessionID, message)
  }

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
    "chat.message": async (input, output) => {
      const { sessionID } = input
      remember({ ...input, ...output?.message })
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
      // A tool that changes the agent writes a message of its own.
      if (event.type === "message.updated" && event.properties.info.role === "user") remember(event.properties.info)
      const id = event.properties?.sessionID
      if (event.type !== "session.idle" || !started.has(id)) return
      const { reason } = await ask("Stop", id)
      if (!reason) return
      // Without these, opencode would move the session to its default agent, which may edit, and that one's model.
      const { agent, model, variant = model?.variant } = latest.get(id)
      const body = { noReply: true, agent, model, variant, parts: [{ type: "text", text: reason }] }
      await client.session.prompt({ path: { id }, body }).catch(() => {})
    },
  }
}
