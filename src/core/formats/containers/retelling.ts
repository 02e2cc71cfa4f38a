// Where a file lacks a request, a later history holds what it sent, between responses that are shown already.
import { readBody } from '../../model/body';
import type { Round } from '../../model/events';
import type { Trace } from '../../model/trace';
import { ParsedDocument } from '../../source/document';
import { Node } from '../../source/node';
import type { SentHistory } from './threading';

/** The messages from `start` up to `end`. */
interface Turn {
  start: number;
  end: number;
}

/** A text that the response's turn must hold too. */
function markOf({ events }: Trace, round: Round): unknown {
  const [call] = round.calls;
  if (call) return call.callId ?? call.name;
  for (let event, id = round.id + 1; (event = events[id]) && event.kind !== 'round'; id++)
    if (event.kind === 'text') return readBody(event.body);
  return undefined;
}

/** The model's turns by the texts in them. Null for a text that several hold, which tells none of them. */
function turnsByText(history: SentHistory, from: number): Map<unknown, Turn | null> {
  const turns = new Map<unknown, Turn | null>();
  for (let start = history.endOfTurn(from, false); start < history.messages.length;) {
    const turn = { start, end: history.endOfTurn(start, true) };
    const said = history.messages.slice(start, turn.end).map(({ value }) => value);
    JSON.stringify(said, (_, value: unknown) => {
      if (typeof value === 'string') turns.set(value, turns.has(value) && turns.get(value) !== turn ? null : turn);
      return value;
    });
    start = history.endOfTurn(turn.end, false);
  }
  return turns;
}

/** The turns from `from` on that tell one of `responses` again, in order. */
export function retoldTurns(history: SentHistory, from: number, trace: Trace, responses: readonly Round[]): Turn[] {
  if (responses.length === 0) return [];
  const turns = turnsByText(history, from);
  const retold = new Set(responses.flatMap((round) => turns.get(markOf(trace, round)) ?? []));
  return [...retold].sort((a, b) => a.start - b.start);
}

/** The request that was sent when the history had only its first `length` messages. */
export class EarlierRequest extends ParsedDocument {
  constructor(
    private readonly history: SentHistory,
    private readonly length: number,
  ) {
    super(Node.from(history.request.ref));
  }

  override items(key: string): Node[] {
    const { dialect, messages } = this.history;
    return key === dialect.historyKey ? messages.slice(0, this.length) : super.items(key);
  }
}
