# Add this to $DSH_HOME/cordis.patch.yml. The model then sees the tool as mcp__lsp__lsp.
- insert:
    - id: mcp-lsp
      name: "@deepseek-ai/dsh-mcp-client"
      config:
        serverName: lsp
        transport: stdio
        command: dsh-lsp
        args: [mcp]
        env:
          # The harness strips DSH_HOME from a server's environment, and the user's lsp.json is there.
          DSH_HOME: !!js dshHomePath()
