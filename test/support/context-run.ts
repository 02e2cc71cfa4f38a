// Texts of a known size for a run that is built straight into the model.
import { Literal } from '../../src/core/model/body';
import type { Call, Entry } from '../../src/core/model/events';
import { MemoryBytes } from '../../src/core/source/bytes';
import { type Ref, SourceFile } from '../../src/core/source/file';
import type { Agent } from './built-run';

export const NOWHERE: Ref = new SourceFile('test', new MemoryBytes(Buffer.from('{}'))).refTo(0, 2);

/** A text whose size alone suggests this many tokens. */
export function textOf(tokens: number): Literal {
  return new Literal('word'.repeat(tokens));
}

export function toolCall({ builder }: Agent, name: string, argumentTokens: number, resultTokens: number): Call {
  const call = builder.call(NOWHERE, { id: null, name, input: textOf(argumentTokens) });
  return builder.finish(call, NOWHERE, { status: 'ok', output: textOf(resultTokens) });
}

export function said({ builder }: Agent, kind: 'user' | 'text' | 'reasoning', tokens: number): Entry {
  return builder[kind](NOWHERE, textOf(tokens));
}

/** Listed, for a million tokens, at $3 for input, $3.75 for a cache write and $0.30 for a cache read. */
export const SONNET = 'claude-sonnet-4-5';
