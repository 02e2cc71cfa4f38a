// Checks the small traces of the rule tests.
import { parseConfig } from '../../src/core/config/read';
import { Inspection } from '../../src/core/views/inspection';
import { Checker } from '../../src/core/rules/checker';
import { loadTrace } from '../../src/core/session/loader';
import { textOf } from './histories';
import { type Reading, readingOf, sampleText } from './traces';

export * from './histories';

export interface CheckOptions {
  config?: string | object;
  growing?: boolean;
  path?: string;
}

export function checked(
  content: string | object,
  { config, growing = false, path = 'trace' }: CheckOptions = {},
): Reading {
  const trace = loadTrace({ path, bytes: Buffer.from(textOf(content)) });
  const options = {
    config: config === undefined ? null : parseConfig('.agent-trace.json', Buffer.from(textOf(config))),
  };
  return readingOf(new Inspection(trace, new Checker(trace, options).run({ growing })));
}

/** A format's sample with the first match of each pattern replaced. */
export function edited(sample: string, ...edits: [from: string | RegExp, to: string][]): string {
  return edits.reduce(
    (text, [from, to]) => {
      const result = text.replace(from, to);
      if (result === text) throw new Error(`${sample} does not hold ${String(from)}.`);
      return result;
    },
    sampleText(`formats/${sample}`),
  );
}
