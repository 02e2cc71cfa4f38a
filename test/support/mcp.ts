import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

export interface Server {
  client: Client;
  ask(name: string, input: Record<string, unknown>): Promise<{ text: string; isError: boolean }>;
}

/** The official client, talking to a server that Node runs with `args`. */
export async function connect(args: string[], cwd: string): Promise<Server> {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env: { HOME: cwd } }));
  return {
    client,
    async ask(name, input) {
      const { content, isError = false } = await client.callTool({ name, arguments: input });
      return { text: content.map((part) => (part.type === 'text' ? part.text : '')).join(''), isError };
    },
  };
}
