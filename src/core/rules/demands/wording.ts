// Reading what a provider said.
import type { Round } from '../../model/events';
import type { Trace } from '../../model/trace';
import type { Wording } from './demand';

const ID = /^(?:(?:srv|mcp)?toolu|tooluse|rs|fc|call(?!_id))_/;

/** The history as a whole is too long, so no one record is at fault. */
export const TOO_LONG =
  /(?:prompt|input|conversation) (?:is )?too long|maximum (?:context|prompt) length|context.length.exceeded|exceeds? (?:the )?(?:available )?context (?:window|limit|size)|out of room in the model|input token count .{0,40}exceeds|exceeded model token limit|request.too.large|request exceeds the maximum size/i;

/** Words that could be ids, in order. An error's JSON may have been pasted with its escapes. */
export function idWordsOf(text: string): string[] {
  const words = text.replace(/\\[nt]/g, ' ').match(/\w[\w.:#|-]*/g) ?? [];
  return words
    .map((word) => word.slice(0, word.search(/\w\W*$/) + 1))
    .filter((word) => /[\d_]/.test(word) && /\D/.test(word));
}

export function wordingOf(message: string): Wording {
  const words = idWordsOf(message);
  return {
    text: message
      .replace(/\\+[nt]/g, ' ')
      .replace(/\\+u00(?:27|60)|[`'"\\]/g, '')
      .replace(/\s+/g, ' '),
    words: new Set(words),
    namesAnId: words.some((word) => ID.test(word)),
  };
}

/** The same for the retries of one refusal, which differ in their request ids. */
export function gistOf(text: string): string {
  return text.replace(/req(?:uest.id\W*|_)\w+/gi, '');
}

/** pi joins a call's id and its item's with a bar, and a refusal names only one of them. */
export function names({ words }: Wording, id: unknown): boolean {
  return typeof id === 'string' && [id, ...id.split('|')].some((part) => words.has(part));
}

/** The provider took the request: a round can also stand for a failure, or for usage alone. */
export function isAnswer({ events }: Trace, { id, status, calls, usage }: Round): boolean {
  const next = events[id + 1]?.kind;
  const hasOutput = calls.length > 0 || Boolean(usage?.outputTokens) || next === 'text' || next === 'reasoning';
  return status === 'completed' && hasOutput;
}
