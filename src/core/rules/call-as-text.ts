import { quote } from '../display/text';
import { countWhile } from '../lists';
import { readBody, refsOf } from '../model/body';
import { readableOf } from '../model/content';
import type { Entry, Round, TraceEvent } from '../model/events';
import type { Trace } from '../model/trace';
import type { Rule } from './rule';

/** How models spell a call: its opening, and the end of a text that closes it. */
const CALL_BLOCKS: [opening: RegExp, ending: RegExp][] = [
  [/<(?:[\w|｜]+[:|｜])?invoke name=/, /<\/[\w:|｜]*(?:invoke|function_calls|tool_calls?)>$/],
  [/<function=/, /<\/(?:function|tool_call)>$/],
  [/<tool_(?:call|use)>/, /<\/tool_(?:call|use)>$/],
  [/<[|｜]tool[_▁]calls?[\w▁]*begin[|｜]>/, /<[|｜]tool[_▁]calls?[\w▁]*end[|｜]>$/],
];
/** A fence that is never closed runs to the end. */
const CODE = /(```|~~~)[^]*?(?:\1|$)|`[^`\n]*`/g;
const RESULT_AS_TEXT =
  /^\W*(?:tool[_ ](?:response|result|output)|function[_ ]res|execution result|observation|\w+ .*\] result:)/i;
/** How many of a conversation's first events may teach the model to write its calls so. */
const OPENING_EVENTS = 6;

function textOf(event: TraceEvent | undefined): string {
  return event && 'body' in event ? readableOf(readBody(event.body)).text : '';
}

/** Some harnesses ask for calls as text, and answer them in the next prompt. */
function isByDesign({ events, rounds }: Trace, entry: Entry, opening: RegExp, next: Round | undefined): boolean {
  const reply = events.slice(entry.id, next?.id).find(({ kind }) => kind === 'user' || kind === 'result');
  if (reply && (reply.kind === 'result' || RESULT_AS_TEXT.test(textOf(reply).slice(0, 200)))) return true;
  const start = entry.thread.events.slice(0, OPENING_EVENTS).filter(({ id }) => id < (rounds[0]?.id ?? 0));
  return start.some((event) => event.extra?.marker === 'system' && opening.test(textOf(event)));
}

export const callAsText: Rule = {
  id: 'call-as-text',
  severity: 'warning',
  label: 'No call is written as text',
  help: {
    meaning:
      'A response makes no call, but its text ends in a whole tool call. Nothing ran, and the turn ended as if the work were done.',
    cause: "The model slipped out of its call syntax, or the server's parser for calls does not suit the model.",
    fix: 'Rewind to before the response, since the model tends to copy it, and ask again. In a harness, check the parser, and retry such a response.',
  },
  yieldsTo: ['loss'],
  cannotJudge: ({ trace }) => (trace.rounds.length > 0 ? null : 'The trace holds no responses.'),
  *check({ trace, growing }) {
    const { rounds, events } = trace;
    for (const entry of trace.facts.textsEndingInTag) {
      const index = countWhile(rounds, ({ id }) => id < entry.id);
      const [round, next] = [rounds[index - 1], rounds[index]];
      if (round?.thread !== entry.thread || round.calls.length > 0 || round.status !== 'completed') continue;
      // The call may be on the response's next line.
      if (!next && (growing || entry.thread.status === 'running')) continue;
      if (entry.kind !== 'text' || entry.abandoned || events[entry.id + 1]?.kind === 'text') continue;
      const text = textOf(entry).replace(CODE, '`').trimEnd();
      const [opening] = CALL_BLOCKS.find(([start, end]) => end.test(text.slice(-80)) && start.test(text)) ?? [];
      if (!opening || isByDesign(trace, entry, opening, next)) continue;
      yield {
        ref: refsOf(entry.body).at(-1) ?? entry.ref,
        event: entry,
        message: `${round.label} ${round.number} wrote a tool call as text, so nothing ran: ${quote(text.slice(text.search(opening)))}.`,
      };
    }
  },
};
