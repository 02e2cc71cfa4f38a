// A synthetic log with markup, addresses and terminal controls in every field that an export shows.

export const HOSTILE = [
  '</pre></title></style></details>"\'><script>document.title="ran"</script>',
  '<img src="https://image.invalid/a" onerror="document.title=\'ran\'"><iframe src="https://frame.invalid/"></iframe>',
  '<link rel="stylesheet" href="https://style.invalid/a.css"><meta http-equiv="refresh" content="0;url=https://away.invalid/">',
  '![picture](https://image.invalid/b) [click](javascript:alert(1) "x\\"onclick=\\"y") <https://auto.invalid/>',
  '[![in](https://image.invalid/c)](https://link.invalid/) &#x202E; \x1b]0;title\x07\x1b[2J\x9b1m\u202e',
  '```x"><script>document.title="ran"</script>\ncode\n```',
].join('\n\n');

export function hostileLog(): string {
  const use = (id: string, name: string, input: object): object => ({ type: 'tool_use', id, name, input });
  const image = {
    type: 'image',
    source: { type: 'base64', media_type: 'image/png', data: '" onerror="document.title=`ran`' },
  };
  const calls = [
    use(HOSTILE, HOSTILE, { [HOSTILE]: HOSTILE }),
    use('shell', 'Bash', { command: HOSTILE }),
    use('edit', 'Edit', { file_path: HOSTILE, old_string: 'a', new_string: HOSTILE }),
    use('todo', 'TodoWrite', { todos: [{ content: HOSTILE, status: HOSTILE }] }),
  ];
  const results = [HOSTILE, 'shell', 'edit', 'todo', `lost ${HOSTILE}`].map((id) => ({
    type: 'tool_result',
    tool_use_id: id,
    content: [{ type: 'text', text: HOSTILE }, image],
  }));
  const words = [
    { type: 'thinking', thinking: HOSTILE, signature: 'c2ln' },
    { type: 'text', text: HOSTILE },
  ];
  const messages = [
    { role: 'user', content: HOSTILE },
    { role: 'assistant', id: 'm', model: HOSTILE, content: [...words, ...calls], stop_reason: 'tool_use' },
    { role: 'user', content: results },
  ];
  const records = messages.map((message, index) => ({
    type: message.role,
    uuid: `u${index}`,
    parentUuid: index === 0 ? null : `u${index - 1}`,
    sessionId: 'hostile',
    cwd: HOSTILE,
    message,
  }));
  return [...records, { type: 'summary', summary: HOSTILE, leafUuid: 'u2' }, { type: HOSTILE }]
    .map((record) => `${JSON.stringify(record)}\n`)
    .join('');
}
