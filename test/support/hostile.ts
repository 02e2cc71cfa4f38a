// A synthetic log with markup, addresses and terminal controls in every field that is shown.
import { assistant, type Fields, log, result, use, user } from './claude-records';

/** Short enough to stand whole in a label: a theme icon, a command link, Markdown and a reversal of direction. */
export const BAIT = '$(rocket) [run](command:workbench.action.files.newUntitledFile) **b** \u202etxt.exe';

export const OUTSIDE_PATH = '../outside.txt';

export const HOSTILE = [
  '</pre></title></style></details>"\'><script>document.title="ran"</script>',
  '<img src="https://image.invalid/a" onerror="document.title=\'ran\'"><iframe src="https://frame.invalid/"></iframe>',
  '<link rel="stylesheet" href="https://style.invalid/a.css"><meta http-equiv="refresh" content="0;url=https://away.invalid/">',
  '![picture](https://image.invalid/b) [click](javascript:alert(1) "x\\"onclick=\\"y") <https://auto.invalid/>',
  '[![in](https://image.invalid/c)](https://link.invalid/) &#x202E; \x1b]0;title\x07\x1b[2J\x9b1m\u202e',
  '```x"><script>document.title="ran"</script>\ncode\n```',
  BAIT,
].join('\n\n');

export function hostileLog(): string {
  const image = {
    type: 'image',
    source: { type: 'base64', media_type: 'image/png', data: '" onerror="document.title=`ran`' },
  };
  const calls = [
    use(HOSTILE, HOSTILE, { [HOSTILE]: HOSTILE }),
    use('shell', 'Bash', { command: HOSTILE }),
    use('edit', 'Edit', { file_path: HOSTILE, old_string: 'a', new_string: HOSTILE }),
    use('todo', 'TodoWrite', { todos: [{ content: HOSTILE, status: HOSTILE }] }),
    use('bait', 'Bash', { command: BAIT }),
    use('write', 'Write', { file_path: OUTSIDE_PATH, content: 'written by the trace' }),
    // Computed, so that it is a key of its own and not the object's prototype.
    use('__proto__', '__proto__', { ['__proto__']: { isPolluted: true } }),
  ];
  const results = [HOSTILE, 'shell', 'edit', 'todo', 'bait', 'write', '__proto__', `lost ${HOSTILE}`, BAIT].map(
    (id) => ({
      type: 'tool_result',
      tool_use_id: id,
      content: [{ type: 'text', text: HOSTILE }, image],
    }),
  );
  const words = [
    { type: 'thinking', thinking: HOSTILE, signature: 'c2ln' },
    { type: 'text', text: HOSTILE },
  ];
  const usage = { input_tokens: 10, output_tokens: 20 };
  const messages = [
    { role: 'user', content: HOSTILE },
    { role: 'assistant', id: 'm', model: HOSTILE, usage, content: [...words, ...calls], stop_reason: 'tool_use' },
    { role: 'user', content: results },
  ];
  const records = messages.map((message, index) => ({
    type: message.role,
    uuid: `u${index}`,
    parentUuid: index === 0 ? null : `u${index - 1}`,
    sessionId: 'hostile',
    cwd: HOSTILE,
    timestamp: `2026-01-01T00:00:0${index}Z`,
    message,
  }));
  return [...records, { type: 'summary', summary: HOSTILE, leafUuid: 'u2' }, { type: HOSTILE }]
    .map((record) => `${JSON.stringify(record)}\n`)
    .join('');
}

/** Its request, last test, last action and each of its three highlights quote hostile text. */
export function hostileHighlights(): string {
  const script = '<script>document.title="ran"</script>';
  const call = (id: string, name: string, input: Fields, outcome: Fields = {}): Fields[] => [
    assistant(`m-${id}`, use(id, name, input)),
    result(id, {}, outcome),
  ];
  return log([
    user(`${BAIT}\n${HOSTILE}`),
    ...call('push', 'Bash', { command: `git push --force '${script}'` }),
    ...call('reset', 'Bash', { command: `git reset --hard '\u202e${BAIT}'` }),
    ...call('test', 'Bash', { command: `pytest '${script}'` }, { content: '=== 1 passed in 0.1s ===' }),
    // Enough rows for a ruler.
    ...'abcdefghijkl'.split('').flatMap((id) => call(id, BAIT, { id, text: HOSTILE }, { is_error: true })),
  ]);
}
