// What the start of a file says about its run, by the same readers that open it.
import { clockTimeOf } from '../analysis/time/clock-time';
import { oneLine } from '../display/text';
import type { Trace } from '../model/trace';
import { loadTrace } from '../session/loader';
import { mappingFor } from '../session/own-formats';
import { GLANCE_BYTES, recognise, type Recognised } from '../session/recognise';
import { readRange } from '../source/bytes';
import type { SourceFile } from '../source/file';
import { withFile } from '../source/storage';
import { fallbackName, requestLine } from './naming';
import type { TraceHead } from './views';

/** A prompt holds its images, so a second look is taken where the first ended inside a long record. */
const LONG_RECORD_LOOK_BYTES = 16 * 2 ** 20;
/** Most logs name their prompt and model within one or two of these. */
const STEP_BYTES = 2048;

/** Reads until the prompt and a model are known. */
function readStart(file: SourceFile, length: number, whole: Recognised): Trace | null {
  // The outline of a document would point past the cut.
  const recognised = whole.layout.kind === 'lines' ? whole : undefined;
  let steps = 0;
  // Asking goes through all events so far, so it is done ever more seldom.
  const isEnough = (trace: Trace): boolean =>
    Number.isInteger(Math.log2(++steps)) && trace.models.size > 0 && requestLine(trace) !== null;
  try {
    const input = { path: file.path, bytes: readRange(file.bytes, 0, length) };
    return loadTrace(input, { linked: false, recognised, chunkBytes: STEP_BYTES }, isEnough);
  } catch {
    // Cut this short, a document can lack the keys that it is known by.
    return null;
  }
}

function endsInLongRecord({ tails }: Trace): boolean {
  return [...tails.values()].some(({ extent }) => extent.end - extent.start > GLANCE_BYTES / 4);
}

function headOf(file: SourceFile): TraceHead | null {
  const recognised = recognise(file, GLANCE_BYTES, undefined, { mapping: mappingFor(file.path) });
  const { format, head } = recognised;
  if (format.opensItself?.(head) === false || format.discovery?.isSubAgentLog?.(head)) return null;
  let trace = readStart(file, GLANCE_BYTES, recognised);
  if (trace && requestLine(trace) === null && endsInLongRecord(trace))
    trace = readStart(file, LONG_RECORD_LOOK_BYTES, recognised);
  const [model] = trace?.models ?? [];
  return {
    formatLabel: format.label,
    prompt: trace && (requestLine(trace) ?? fallbackName(trace)),
    startedMs: trace && clockTimeOf(trace, trace.firstAt),
    model: model === undefined ? null : oneLine(model, 80),
  };
}

/** Null for a file that is no run of its own: no trace, a bare prompt, or a sub-agent's log. */
export function headOfTrace(path: string): TraceHead | null {
  try {
    return withFile({ path }, GLANCE_BYTES, headOf);
  } catch {
    return null;
  }
}
