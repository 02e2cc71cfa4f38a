import { Matcher } from '../analysis/search/pattern';
import { scan } from '../analysis/search/scan';
import { readToolUse } from '../analysis/tools';
import { statusOf, type TraceEvent } from '../model/events';
import type { Trace } from '../model/trace';
import type { RunQuestion } from './table/row';

/** Throws for a pattern that is invalid, so call it before any file is read. */
export function matchersOf({ ran, text }: RunQuestion): { ran: Matcher | null; text: Matcher | null } {
  return {
    ran: ran ? new Matcher({ text: ran, isRegex: true, matchCase: true }) : null,
    text: text ? new Matcher({ text, isRegex: false, matchCase: false }) : null,
  };
}

function firstCommand({ calls }: Trace, matcher: Matcher): TraceEvent | undefined {
  const commands = calls.flatMap((call) => {
    const status = statusOf(call);
    const { action } = readToolUse(call);
    return action.kind === 'shell' && status !== 'denied' && status !== 'not-run' ? { call, text: action.command } : [];
  });
  return matcher.guard(() => commands.find(({ text }) => matcher.count({ text, isProse: false }) > 0)?.call);
}

/** The first event that answers the question; null if the run doesn't fit it, and undefined if nothing is asked. */
export async function answerOf(trace: Trace, question: RunQuestion): Promise<TraceEvent | null | undefined> {
  const { ran, text } = matchersOf(question);
  const command = ran ? (firstCommand(trace, ran) ?? null) : undefined;
  if (!text || command === null) return command;
  const [hit] = await scan(trace, text);
  return hit ? (command ?? hit.event) : null;
}
