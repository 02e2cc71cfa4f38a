// The entry of the SDK's own bundle, which only `agent-trace mcp` loads.
export { McpServer } from '@modelcontextprotocol/server';
export { serveStdio } from '@modelcontextprotocol/server/stdio';
