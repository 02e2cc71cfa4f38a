import { Random, type Spread } from './random';
import { Text } from './text';

const OUTPUT_LENGTH: Spread = [10, 40, 300, 2500, 9000, 16_000];

export const HOME_MADE_CONFIG = {
  formats: [
    {
      files: 'home-made-*',
      kind: 'event',
      time: 'ts',
      events: [
        { as: 'answer', when: 'said', text: 'text' },
        { as: 'usage', when: 'said', inputTokens: 'tokens.in', outputTokens: 'tokens.out' },
        { as: 'call', when: 'use', tool: 'tool', input: 'args' },
        { as: 'result', when: 'got', tool: 'tool', output: 'out', status: 'ok' },
      ],
    },
  ],
};

/** A healthy synthetic log in no known format, whose calls have no ids. */
export function* homeMadeLog(bytes: number, seed = 5): Iterable<string> {
  const random = new Random(seed);
  const text = new Text(random);
  let ts = Date.UTC(2026, 0, 5) / 1000;
  for (let step = 0, written = 0; written < bytes; step++) {
    const lines = [
      { event: 'said', text: text.prose(random.between(40, 600)), tokens: { in: 9000, out: 120 } },
      { event: 'use', tool: 'read', args: { path: `src/part-${step}.ts` } },
      { event: 'got', tool: 'read', ok: true, out: text.output(random.size(OUTPUT_LENGTH)) },
    ].map((record) => `${JSON.stringify({ ts: (ts += 0.25), ...record })}\n`);
    written += Buffer.byteLength(lines.join(''));
    yield* lines;
  }
}
