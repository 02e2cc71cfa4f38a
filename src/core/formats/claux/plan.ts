// Which round wrote which assistant message. The file doesn't say, so it is told by position or by time.
import { memberOf, type Node, valueAt } from '../../source/node';
import { roundFinder, endOfRound } from './rounds';
import type { ToolEntry } from './tool-trace';

const COMPACTION =
  /^(?:\[\d+ earlier messages snipped|Here is a summary of our conversation so far:|The following handoff summarizes)/;

export function isCompactionNotice(message: unknown): boolean {
  const content = memberOf(message, 'content');
  const text = typeof content === 'string' ? content : valueAt(content, 0, 'text');
  return typeof text === 'string' && COMPACTION.test(text);
}

/** A response is a list of blocks; the summary that a compaction writes is a plain string. */
export function isResponse(message: Node, position: number, isCompacted: boolean): boolean {
  const isSummary = isCompacted && position === 1 && message.at('content').string !== undefined;
  return message.at('role').value === 'assistant' && !isSummary;
}

/** The call ids of each response. */
export function callIdsByResponse(messages: Iterable<Node>, isCompacted: boolean): string[][] {
  const responses: string[][] = [];
  let position = 0;
  for (const message of messages) {
    if (!isResponse(message, position++, isCompacted)) continue;
    const blocks = message.at('content').items();
    responses.push(blocks.flatMap((use) => (use.at('type').value === 'tool_use' ? (use.at('id').string ?? []) : [])));
  }
  return responses;
}

/** For each response, the position of its round; undefined where there is none left. */
export function matchRounds(
  responses: readonly string[][],
  rounds: readonly Node[],
  entryOf: (id: string) => ToolEntry | undefined,
  isCompacted: boolean,
): (number | undefined)[] {
  const all = rounds.map((_, position) => position);
  const completed = all.filter((position) => rounds[position] && endOfRound(rounds[position]) === 'finished');
  if (responses.length === all.length) return all;
  if (responses.length === completed.length) return completed;

  // Compaction keeps the latest messages, so count back from the end.
  const roundOf = roundFinder(rounds);
  const lost = isCompacted ? Math.max(0, completed.length - responses.length) : 0;
  let cursor = 0;
  let previous = -1;
  return responses.map((ids, index) => {
    const timed = roundOf(ids.map(entryOf).find(Boolean)?.startMs ?? null);
    if (lost) cursor = Math.max(cursor, lost + index);
    while ((completed[cursor] ?? Infinity) <= previous) cursor++;
    const position = timed > previous ? timed : completed[cursor];
    previous = position ?? previous;
    return position;
  });
}
