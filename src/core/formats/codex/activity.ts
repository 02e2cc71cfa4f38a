// The reports that a tool has ended: `…_end` events, their successors in `item_completed`, and the items of `codex exec`.
import { oneLine } from '../../display/text';
import { type FileChange, patchText } from '../../model/file-changes';
import { decoders } from '../../source/decoders';
import { asString, isObject, type Node, valueAt } from '../../source/node';
import { isDenial, type Verdict, verdictOfExit } from './outputs';

/** A tool's run as a call of its own. */
export interface Activity {
  name: string;
  input: Node;
  output: Node;
  changes?: Node;
}

function changeOf(path: unknown, change: unknown): FileChange {
  const field = (key: string): string | undefined =>
    [valueAt(change, key), valueAt(change, 'kind', key)].find((value) => typeof value === 'string');
  const word = field('type') ?? field('kind');
  const kind = word === 'add' || word === 'delete' ? word : 'update';
  const [movedTo, diff] = [field('move_path'), field('unified_diff') ?? field('diff')];
  return { kind, path: asString(path), movedTo, diff, [kind === 'delete' ? 'before' : 'after']: field('content') };
}

/** They come as a list, or by path. */
function changesOf(changes: unknown): FileChange[] {
  return Array.isArray(changes)
    ? changes.map((change) => changeOf(valueAt(change, 'path'), change))
    : Object.entries(isObject(changes) ? changes : {}).map(([path, change]) => changeOf(path, change));
}

/** `codex exec` prints the command inside the shell that ran it. */
function commandOf(command: unknown): unknown {
  const wrapped = typeof command === 'string' ? /^\S*\b(?:ba|z)?sh -l?c (?:'([^']*)'|([\w./-]+))$/.exec(command) : null;
  return { command: wrapped?.[1] ?? wrapped?.[2] ?? command };
}

const AS = decoders('codex.activity', {
  changesOf,
  commandOf,
  patch: (changes: unknown) => patchText(changesOf(changes)),
  query: (query: unknown) => ({ query }),
});

function firstOf(...nodes: [Node, ...Node[]]): Node {
  return nodes.find((node) => node.exists && node.value !== '' && valueAt(node.value, 'length') !== 0) ?? nodes[0];
}

function errorTextOf(report: Node): Node {
  return firstOf(report.at('result', 'Err'), report.at('error', 'message'));
}

/** By its fields rather than its type, which each generation spells in its own way. */
export function activityOf(report: Node, type: string): Activity {
  const printed = firstOf(report.at('aggregated_output'), report.at('stdout'), report.at('stderr'));
  if (report.at('command').exists)
    return { name: 'shell', input: report.at('command').via(AS.commandOf), output: printed };
  const changes = report.at('changes');
  if (changes.exists)
    return { name: 'apply_patch', input: changes.via(AS.patch), output: printed, changes: changes.via(AS.changesOf) };
  const result = report.at('result');
  const answer = firstOf(
    result.at('content'),
    result.first('structured_content', 'structuredContent'),
    result.at('Ok', 'content'),
  );
  const other = report.first('error', 'agents_states', 'content_items', 'results', 'saved_path', 'savedPath');
  const output = firstOf(answer, errorTextOf(report), other, result);
  const prompt = report.first('revised_prompt', 'revisedPrompt');
  if (prompt.exists) return { name: 'image_generation', input: prompt, output };
  if (report.at('query').exists) return { name: 'web_search', input: report.at('query').via(AS.query), output };
  const invocation = firstOf(report.at('invocation'), report);
  const [server, tool] = [invocation.at('server').string, invocation.at('tool').string];
  if (server && tool) return { name: `mcp__${server}__${tool}`, input: invocation.at('arguments'), output };
  const name = type === 'Extension' ? report.at('kind').string : type === 'ImageView' ? 'view_image' : tool;
  return {
    name: oneLine(name ?? type, 60),
    input: report.at('arguments').exists ? report.at('arguments') : report,
    output,
  };
}

/** The times that an `item_completed` record gives. */
export function spanOf(record: Node): { at: number; durationMs: number } | undefined {
  const [from, to] = [record.at('payload', 'started_at_ms').number, record.at('payload', 'completed_at_ms').number];
  return from && to && to >= from ? { at: from, durationMs: to - from } : undefined;
}

export function judgeReport(report: Node): Verdict {
  const [secs, nanos = 0] = [report.at('duration', 'secs').number, report.at('duration', 'nanos').number];
  const durationMs = secs === undefined ? undefined : secs * 1000 + nanos / 1e6;
  const status = report.at('status').value;
  const code = report.at('exit_code');
  if (status === 'declined' || isDenial(errorTextOf(report).string ?? '')) return { status: 'denied' };
  if (report.at('timed_out').value === true) return { status: 'error', badge: 'timed out', durationMs };
  if (status === 'interrupted') return { status: 'error', badge: 'aborted', durationMs };
  if (code.number) return { ...verdictOfExit(code.number, report.at('formatted_output').string), durationMs };
  const result = report.at('result');
  const hasFailed =
    status === 'failed' ||
    report.at('success').value === false ||
    report.at('error').exists ||
    result.at('Err').exists ||
    [result, result.at('Ok')].some((node) => node.at('isError').value === true || node.at('is_error').value === true);
  if (hasFailed) return { status: 'error', durationMs };
  // A command that was abandoned reads "completed", with no exit code.
  return { status: code.value === null || status === 'in_progress' ? 'unknown' : 'ok', durationMs };
}
