// The user's prompts, as a table of contents.
import { oneLine } from '../display/text';
import { plural } from '../display/units';
import { readBody } from '../model/body';
import { readableOf } from '../model/content';
import type { Entry } from '../model/events';
import type { Trace } from '../model/trace';
import type { EventId } from '../model/values';
import type { Inspection } from './inspection';
import type { Page } from './params';

export interface PromptLine {
  id: EventId;
  text: string;
  startMs: number | null;
  /** The main agent's calls from here to the next prompt. */
  calls: number;
  abandoned: boolean;
}

function turnsOf({ main }: Trace): { prompt: Entry; calls: number }[] {
  const turns: { prompt: Entry; calls: number }[] = [];
  for (const event of main.events) {
    if (event.thread !== main) continue;
    const turn = turns.at(-1);
    if (event.kind === 'user') turns.push({ prompt: event, calls: 0 });
    else if (event.kind === 'call' && turn && !event.extra?.uncounted) turn.calls++;
  }
  return turns;
}

export function promptLine({ body }: Entry): string {
  const { text, images } = readableOf(readBody(body));
  return oneLine(text, 200) || (images.length > 0 ? plural(images.length, 'image') : 'no text');
}

export function promptsPage(inspection: Inspection, { offset, limit }: Page): { total: number; prompts: PromptLine[] } {
  const { trace } = inspection;
  const turns = inspection.remember('turns', () => turnsOf(trace));
  const prompts = turns.slice(offset, offset + limit).map(({ prompt, calls }) => {
    const { id, at, abandoned } = prompt;
    return { id, text: promptLine(prompt), startMs: trace.offsetOf(at), calls, abandoned };
  });
  return { total: turns.length, prompts };
}
