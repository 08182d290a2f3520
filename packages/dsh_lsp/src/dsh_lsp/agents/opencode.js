// Written by `dsh-lsp connect opencode`, which also replaces and removes it.
import { spawn } from "node:child_process"

const [PROGRAM, ...WORDS] = COMMAND
// Any other tool may change a file. What `task` changes, its own session's calls do.
const READING = new Set(
  "read grep glob list lsp lsp_lsp webfetch websearch codesearch skill question todoread todowrite task".split(" "),
)

export const DshLsp = async ({ client, directory }) => {
  const started = new Map() // by session, the ids by which the hook knows it
  const latest = new Map() // by session, the user's last message

  const remember = (message) => {
    const known = latest.get(message.sessionID)
    if (!(known?.time?.created > message.time?.created)) latest.set(message.sessionID, message)
  }

  // A subagent has a session of its own, below that of the main agent.
  const idsOf = async (id) => {
    const parent = (await client.session.get({ path: { id } }).catch(() => {}))?.data?.parentID
    return parent ? { ...(started.get(parent) ?? (await idsOf(parent))), agent_id: id } : { session_id: id }
  }

  // A failure is logged by the hook itself, and must not reach the agent's loop.
  const ask = (hook_event_name, id, more) =>
    new Promise((resolve) => {
      const hook = spawn(PROGRAM, WORDS, { cwd: directory, stdio: ["pipe", "pipe", "ignore"], timeout: 10000 })
      let output = ""
      hook.stdout.on("data", (piece) => (output += piece))
      hook.on("error", () => resolve(""))
      hook.on("close", () => resolve(output))
      hook.stdin.on("error", () => {})
      hook.stdin.end(JSON.stringify({ hook_event_name, session_id: id, ...started.get(id), cwd: directory, ...more }))
    })
      .then(JSON.parse)
      .catch(() => ({}))

  const askOfCall = async (name, { tool, sessionID, callID }, args) =>
    READING.has(tool) ? {} : ask(name, sessionID, { tool_name: tool, tool_use_id: callID, tool_input: args })

  return {
    "chat.message": async (input, output) => {
      const { sessionID } = input
      remember({ ...input, ...output?.message })
      if (!started.has(sessionID)) {
        started.set(sessionID, await idsOf(sessionID))
        // opencode does not say whether it is new. One that the hook does not know begins now.
        if (!started.get(sessionID).agent_id) await ask("SessionStart", sessionID, { source: "resume" })
      }
      const text = (await ask("UserPromptSubmit", sessionID)).hookSpecificOutput?.additionalContext
      if (!text) return
      const messageID = output.message.id
      output.parts.push({ id: `prt_${messageID}_lsp`, sessionID, messageID, type: "text", text, synthetic: true })
    },
    "tool.execute.before": async (input, output) => {
      await askOfCall("PreToolUse", input, output.args)
    },
    "tool.execute.after": async (input, output) => {
      const text = (await askOfCall("PostToolUse", input, input.args)).hookSpecificOutput?.additionalContext
      if (!text) return
      if (Array.isArray(output.content)) output.content.push({ type: "text", text }) // of an MCP tool
      else output.output += `\n\n${text}`
    },
    // A turn that the user has stopped is idle too, so the reminder waits for the next turn and starts none.
    event: async ({ event }) => {
      // A tool that changes the agent writes a message of its own.
      if (event.type === "message.updated" && event.properties.info.role === "user") remember(event.properties.info)
      const id = event.properties?.sessionID
      if (event.type !== "session.idle" || !started.has(id)) return
      // A subagent has no next turn.
      const { reason } = await ask("Stop", id, { stop_hook_active: "agent_id" in started.get(id) })
      if (!reason) return
      // Without these, opencode would move the session to its default agent, which may edit, and that one's model.
      const { agent, model, variant = model?.variant } = latest.get(id)
      const body = { noReply: true, agent, model, variant, parts: [{ type: "text", text: reason }] }
      await client.session.prompt({ path: { id }, body }).catch(() => {})
    },
  }
}
