/** A synthetic Anthropic request in which each call is followed by its result. */
export function chat(calls: { tool: string; input: object; output?: string; fails?: boolean }[]): string {
  const turns = calls.flatMap(({ tool, input, output = 'done', fails }, index) => [
    { role: 'assistant', content: [{ type: 'tool_use', id: `c${index}`, name: tool, input }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: `c${index}`, content: output, is_error: fails }] },
  ]);
  return JSON.stringify({ model: 'example', max_tokens: 10, messages: [{ role: 'user', content: 'Go.' }, ...turns] });
}

const file_path = '/srv/app.py';

/** A write, an edit that fails and one that works. */
export const EDITS = chat([
  { tool: 'Write', input: { file_path, content: 'host = "here"\nport = 80\n' } },
  { tool: 'Edit', input: { file_path, old_string: 'here', new_string: 'lost' }, fails: true },
  { tool: 'Edit', input: { file_path, old_string: '80', new_string: '8080' } },
]);

/** A synthetic Claude Code log of one prompt and some shell calls. */
export function shellLog(prompt: string, cwd: string, commands: string[] = []): string {
  const messages = [
    { role: 'user', content: prompt },
    ...commands.flatMap((command, index) => [
      {
        role: 'assistant',
        model: 'model-x',
        content: [{ type: 'tool_use', id: `c${index}`, name: 'Bash', input: { command } }],
      },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: `c${index}`, content: 'done' }] },
    ]),
  ];
  const lineOf = (message: { role: string }, index: number): string =>
    JSON.stringify({ type: message.role, uuid: `u${index}`, parentUuid: index ? `u${index - 1}` : null, cwd, message });
  return `${messages.map(lineOf).join('\n')}\n`;
}
