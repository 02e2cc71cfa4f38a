// A result has no error flag: its outcome is in a header before the line "Output:", or in its first words.
import { decodeJson } from '../../model/body';
import type { CallStatus } from '../../model/values';
import { decoders } from '../../source/decoders';
import { asString, isObject, numberOf, valueAt } from '../../source/node';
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

const STILL_RUNNING: Verdict = { status: 'unknown', badge: 'still running' };

const HEADER_START =
  /^(?:Exit code: |Chunk ID: |Wall time:? \d|Process (?:exited|running) |Script (?:completed|failed|terminated|running))/;
const HEADER = /^((?:[^\n]{1,200}\n){1,12}?)Output:(?:\n|$)/;
/** A tool that printed nothing may leave out the "Output:" line. */
const BARE_HEADER =
  /^((?:(?:Exit code: -?\d+|(?:Chunk ID:|Wall time:?|Original token count:|Process (?:exited|running) with|Script running with) [^\n]{1,80}|Script (?:completed|failed|terminated))(?:\n|$)){1,12})/;
/** The shell tools wrap the reason why a command was not started. */
const REJECTION = /^\w+ failed\b[^]*?\bRejected\(\\*"/;
const DENIED = [
  // By the person
  /^[^\n]{0,400}rejected by user|^user (?:rejected|cancelled) MCP tool call/,
  // By a rule, the sandbox or the configuration
  /^`[^]*` rejected: |^patch rejected: |^[^\n]{0,40}rejected by configuration|^approval (?:required by policy|policy is )/,
  /^MCP tool call (?:blocked by|cancelled|requires approval)/,
  // By a hook or the automatic review
  /^(?:Command|Tool call) blocked by PreToolUse hook|^This action was rejected due to|^automatic approval review denied/,
];
const ABORTED =
  /^(?:Wall time: [^\n]{0,40}\n)?(?:command )?aborted(?: by user| before |$)|^[\w ]{1,40} was cancelled before receiving a response/;
const FAILED = [
  /^(?:apply_patch verification|exec_command|exec|write_stdin|collab \w+|tool call|resources\/[\w/]+) failed/,
  /^(?:unsupported (?:custom tool )?call|failed to parse function arguments|tool call (?:error|rejected)|Fatal error: )/,
  /^(?:failed in sandbox|execution error|command timed out|Unknown process id|unable to (?:locate|process) image)/,
  /^(?:invalid agent id|agent with id \S+ (?:not found|is closed)|request_user_input (?:is|can only|requires) )/,
];

/** Whether a tool's answer says that it was not allowed to run. */
export function isDenial(text: string): boolean {
  const reason = text.replace(REJECTION, '');
  return DENIED.some((pattern) => pattern.test(reason));
}

function splitHeader(text: string): { header: string; rest: string } | null {
  // The echoed command may have any number of lines, and any words in them.
  const start = text.startsWith('Command: ') ? text.search(/\n(?:Chunk ID|Wall time): /) + 1 : 0;
  const tail = text.slice(start);
  const match = HEADER_START.test(tail) ? (HEADER.exec(tail) ?? BARE_HEADER.exec(tail)) : null;
  return match ? { header: match[1] ?? '', rest: tail.slice(match[0].length) } : null;
}

/** Some shell tools answer with JSON inside the string: the older ones keep their figures under `metadata`. */
function structured(output: unknown): { output: string; fields: Record<string, unknown> } | null {
  const isCandidate =
    typeof output === 'string' && output.startsWith('{') && /"(?:exit_code|wall_time_seconds)"/.test(output);
  const value = isCandidate ? decodeJson(output) : null;
  if (!isObject(value) || typeof value.output !== 'string') return null;
  const fields = 'wall_time_seconds' in value ? value : value.metadata;
  return isObject(fields) ? { output: value.output, fields } : null;
}

export function verdictOfExit(code: number, printed = ''): Verdict {
  if (code === 0) return { status: 'ok' };
  return { status: 'error', badge: printed.startsWith('command timed out after') ? 'timed out' : `exit ${code}` };
}

/** Most tools round to a tenth of a second, where zero is no measurement. */
function wallTimeMs(seconds: string | undefined): number | undefined {
  const ms = Math.round(Number(seconds) * 1e6) / 1e3;
  return ms > 0 || (ms === 0 && /\.\d{3}/.test(seconds ?? '')) ? ms : undefined;
}

function headed({ status, badge }: Verdict, durationMs: number | undefined, runningAs?: string): Output {
  return { hasHeader: true, status, badge, durationMs, runningAs };
}

function judgeHeader(header: string, printed: string): Output {
  const durationMs = wallTimeMs(/^Wall time:? ([\d.]+) seconds/m.exec(header)?.[1]);
  const code = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(header)?.[1];
  if (code !== undefined) return headed(verdictOfExit(Number(code), printed), durationMs);
  const runningAs = /^(?:Process|Script) running with ((?:session|cell) ID \S+)/m.exec(header)?.[1];
  if (runningAs) return headed(STILL_RUNNING, durationMs, runningAs);
  if (header.startsWith('Script terminated')) return headed({ status: 'error', badge: 'terminated' }, durationMs);
  return headed({ status: header.startsWith('Script failed') ? 'error' : 'ok' }, durationMs);
}

export function judgeOutput(output: unknown): Output {
  const text = typeof output === 'string' ? output : (textsOf(isObject(output) ? output.content : output)[0] ?? '');
  const json = structured(text);
  if (json) {
    const { exit_code, session_id, duration_seconds, wall_time_seconds } = json.fields;
    const [code, session] = [numberOf(exit_code), numberOf(session_id)];
    const durationMs = wallTimeMs(asString(duration_seconds ?? wall_time_seconds));
    if (code !== undefined) return headed(verdictOfExit(code, json.output), durationMs);
    if (session !== undefined) return headed(STILL_RUNNING, durationMs, `session ID ${session}`);
  }
  if (ABORTED.test(text)) return { hasHeader: false, status: 'error', badge: 'aborted' };
  const parts = splitHeader(text);
  if (parts) return judgeHeader(parts.header, parts.rest);
  if (isDenial(text)) return { hasHeader: false, status: 'denied' };
  const hasFailed = valueAt(output, 'success') === false || FAILED.some((pattern) => pattern.test(text));
  return { hasHeader: false, status: hasFailed ? 'error' : 'ok' };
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
