// A result has no error flag: its outcome is in a header before the line "Output:", or in its first words.
import { decodeJson } from '../../model/body';
import type { CallStatus } from '../../model/values';
import { decoders } from '../../source/decoders';
import { asString, isObject, valueAt } from '../../source/node';
import { textsOf } from './content';

export interface Verdict {
  status: CallStatus;
  badge?: string;
  durationMs?: number;
}

export interface Output extends Verdict {
  hasHeader: boolean;
  /** The process or script was still at work when the result was written. */
  runningAs?: string;
}

const HEADER_START =
  /^(?:Exit code: |Chunk ID: |Wall time:? \d|Process (?:exited|running) |Script (?:completed|failed|terminated|running))/;
const HEADER = /^((?:[^\n]{1,200}\n){1,12}?)Output:(?:\n|$)/;
/** A tool that printed nothing may leave out the "Output:" line. */
const BARE_HEADER =
  /^((?:(?:Exit code: -?\d+|(?:Chunk ID:|Wall time:?|Original token count:|Process (?:exited|running) with|Script running with) [^\n]{1,80}|Script (?:completed|failed|terminated))(?:\n|$)){1,12})/;
const DENIED = /^[^\n]{0,400}rejected by user|^patch rejected: /;
const ABORTED = /^(?:Wall time: [^\n]{0,40}\n)?aborted(?: by user|$)/;
const FAILED =
  /^(?:apply_patch verification failed|unsupported (?:custom tool )?call|failed to parse function arguments|failed in sandbox|execution error|command timed out|(?:exec_command|write_stdin) failed|tool call (?:error|failed)|unable to (?:locate|process) image)/;

function splitHeader(text: string): { header: string; rest: string } | null {
  // The echoed command may have any number of lines, and any words in them.
  const start = text.startsWith('Command: ') ? text.search(/\n(?:Chunk ID|Wall time): /) + 1 : 0;
  const tail = text.slice(start);
  const match = HEADER_START.test(tail) ? (HEADER.exec(tail) ?? BARE_HEADER.exec(tail)) : null;
  return match ? { header: match[1] ?? '', rest: tail.slice(match[0].length) } : null;
}

/** The older tools answer with JSON inside the string. */
function structured(output: unknown): Record<string, unknown> | null {
  const isCandidate = typeof output === 'string' && output.includes('"exit_code"');
  const value = isCandidate ? decodeJson(output) : null;
  return isObject(value) && typeof value.output === 'string' && isObject(value.metadata) ? value : null;
}

export function verdictOfExit(code: number): Verdict {
  return code === 0 ? { status: 'ok' } : { status: 'error', badge: `exit ${code}` };
}

/** Most tools round to a tenth of a second, where zero is no measurement. */
function wallTimeMs(seconds: string | undefined): number | undefined {
  const ms = Math.round(Number(seconds) * 1e6) / 1e3;
  return ms > 0 || (ms === 0 && /\.\d{3}/.test(seconds ?? '')) ? ms : undefined;
}

function judgeHeader(header: string): Output {
  const durationMs = wallTimeMs(/^Wall time:? ([\d.]+) seconds/m.exec(header)?.[1]);
  const code = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(header)?.[1];
  const runningAs = /^(?:Process|Script) running with ((?:session|cell) ID \S+)/m.exec(header)?.[1];
  const base = { hasHeader: true, durationMs };
  if (code !== undefined) return { ...base, ...verdictOfExit(Number(code)) };
  if (runningAs) return { ...base, status: 'unknown', badge: 'still running', runningAs };
  if (header.startsWith('Script terminated')) return { ...base, status: 'error', badge: 'terminated' };
  return { ...base, status: header.startsWith('Script failed') ? 'error' : 'ok' };
}

export function judgeOutput(output: unknown): Output {
  const [text = ''] = textsOf(isObject(output) ? output.content : output);
  const metadata = structured(text)?.metadata;
  const code = valueAt(metadata, 'exit_code');
  if (typeof code === 'number') {
    const durationMs = wallTimeMs(asString(valueAt(metadata, 'duration_seconds')));
    return { ...verdictOfExit(code), hasHeader: true, durationMs };
  }
  const header = splitHeader(text)?.header;
  if (header) return judgeHeader(header);
  if (DENIED.test(text)) return { hasHeader: false, status: 'denied' };
  if (ABORTED.test(text)) return { hasHeader: false, status: 'error', badge: 'aborted' };
  return { hasHeader: false, status: FAILED.test(text) || valueAt(output, 'success') === false ? 'error' : 'ok' };
}

/** What the tool printed. The header's facts are on the call. */
function withoutHeader(output: unknown): unknown {
  const content = isObject(output) && 'content' in output ? output.content : output;
  if (typeof content === 'string') return structured(content)?.output ?? splitHeader(content)?.rest ?? content;
  if (!Array.isArray(content)) return content;
  const blocks: unknown[] = content;
  const rest = splitHeader(textsOf(blocks[0])[0] ?? '')?.rest;
  if (rest === undefined) return blocks;
  return rest ? [{ text: rest }, ...blocks.slice(1)] : blocks.slice(1);
}

export const OUTPUT = decoders('codex.outputs', { withoutHeader });
