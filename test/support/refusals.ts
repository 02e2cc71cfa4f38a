// Synthetic sessions that a provider has refused, and the things in them that it refuses.
import { assistant, type Fields, log, text, user } from './claude-records';
import { event, type Line, meta, prompt, rollout } from './codex';
import { jsonLines } from './json-lines';

export const apiError = (words: string): Fields =>
  assistant('error', text(`API Error: 400 ${words}`), { model: '<synthetic>' }, { isApiErrorMessage: true });

/** A Claude Code session that is refused twice with these words after its records. */
export const stuck = (words: string, ...records: Fields[]): string =>
  log([...records, apiError(words), user('Try again.'), apiError(words)]);

export const codexTurn = (words: string, ...lines: (Line | Line[])[]): Line[] =>
  [event('task_started'), prompt(words), ...lines, event('task_complete')].flat();

/** A Codex rollout whose second turn is refused. */
export const stuckRollout = (words: string, ...lines: (Line | Line[])[]): string =>
  rollout(
    meta(),
    { type: 'turn_context', payload: { model: 'gpt-5' } },
    codexTurn('Go.', ...lines),
    event('task_started'),
    prompt('Go on.'),
    event('task_complete', { error: { message: words } }),
  );

export const piAnswer = (content: Fields[], more: Fields = {}): Fields => ({
  role: 'assistant',
  content,
  model: 'claude-a',
  stopReason: content.some(({ type }) => type === 'toolCall') ? 'toolUse' : 'stop',
  ...more,
});

export const piSession = (...messages: Fields[]): string =>
  jsonLines([
    { type: 'session', version: 3, id: 's', timestamp: '2026-01-01T00:00:00Z', cwd: '/' },
    ...[{ role: 'user', content: 'Go.' }, ...messages].map((message, index) => ({
      type: 'message',
      id: `e${index}`,
      parentId: index === 0 ? null : `e${index - 1}`,
      message,
    })),
  ]);

/** A proxy's record of a request that was refused with these words. */
export const refusedRequest = (words: string, body: object, path = 'messages'): string =>
  jsonLines([
    {
      request: { timestamp: 1, method: 'POST', url: `https://example.com/v1/${path}`, body },
      response: { timestamp: 2, status_code: 400, body: { error: { message: words } } },
    },
  ]);

export const base64 = (bytes: string): string => Buffer.from(bytes, 'latin1').toString('base64');

/** Only a header, which is all that is looked at. */
export function png(width: number, padding = 0): string {
  const size = Buffer.alloc(8);
  size.writeUInt32BE(width, 0);
  size.writeUInt32BE(10, 4);
  return base64(`\x89PNG\r\n\x1a\n\0\0\0\rIHDR${size.toString('latin1')}${'\0'.repeat(8 + padding)}`);
}

export const image = (data: string, type = 'image/png'): Fields => ({
  type: type === 'application/pdf' ? 'document' : 'image',
  source: { type: 'base64', media_type: type, data },
});
