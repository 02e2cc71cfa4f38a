// What the start of a file says about its run, by the same readers that open it.
import { oneLine } from '../display/text';
import { readBody } from '../model/body';
import { readableOf } from '../model/content';
import type { Trace } from '../model/trace';
import { loadTrace } from '../session/loader';
import { GLANCE_BYTES, recognise } from '../session/recognise';
import { readRange } from '../source/bytes';
import { StoredFile } from '../source/storage';
import type { TraceHead } from './views';

/** Each look is taken only if the one before found no prompt or no model. */
const LOOK_BYTES = [16 * 1024, 96 * 1024, GLANCE_BYTES];
const PROMPT_CHARS = 300;

function firstPrompt({ main }: Trace): string | null {
  for (const event of main.events) {
    const text = event.kind === 'user' ? oneLine(readableOf(readBody(event.body)).text, PROMPT_CHARS) : '';
    if (text) return text;
  }
  return null;
}

function readStart({ file }: StoredFile, length: number): Trace | null {
  try {
    return loadTrace({ path: file.path, bytes: readRange(file.bytes, 0, length) }, { linked: false });
  } catch {
    // Cut this short, a document can lack the keys that it is known by.
    return null;
  }
}

/** Null for a file that is no run of its own: no trace, a bare prompt, or a sub-agent's log. */
export function headOfTrace(path: string): TraceHead | null {
  let stored: StoredFile | undefined;
  try {
    stored = new StoredFile({ path }, GLANCE_BYTES);
    const { format, head } = recognise(stored.file, GLANCE_BYTES);
    if (format.opensItself?.(head) === false || format.discovery?.isSubAgentLog?.(head)) return null;
    let trace: Trace | null = null;
    for (const length of LOOK_BYTES) {
      trace = readStart(stored, length);
      if (length >= stored.file.bytes.size || (trace && trace.models.size > 0 && firstPrompt(trace) !== null)) break;
    }
    const [model] = trace?.models ?? [];
    return {
      formatLabel: format.label,
      prompt: trace && (firstPrompt(trace) ?? (trace.title && oneLine(trace.title, PROMPT_CHARS))),
      model: model === undefined ? null : oneLine(model, 80),
    };
  } catch {
    return null;
  } finally {
    stored?.release();
  }
}
