// The reports that a tool has ended: `…_end` events, their successors in `item_completed`, and the items of `codex exec`.
import { asString, isObject, type Node, valueAt } from '../../source/node';
import { type Verdict, verdictOfExit } from './outputs';

/** A tool's run as a call of its own. */
export interface Activity {
  name: string;
  input: Node;
  output: Node;
}

const PATCH_VERBS = new Map<unknown, string>([
  ['add', 'Add'],
  ['delete', 'Delete'],
]);

function patchOfFile(path: unknown, change: unknown): string {
  const field = (key: string): unknown => valueAt(change, key) ?? valueAt(change, 'kind', key);
  const verb = PATCH_VERBS.get(field('type') ?? field('kind')) ?? 'Update';
  const [content, diff, movedTo] = [field('content'), field('unified_diff') ?? field('diff'), field('move_path')];
  const lines = [`*** ${verb} File: ${asString(path)}`];
  if (typeof movedTo === 'string') lines.push(`*** Move to: ${movedTo}`);
  if (typeof diff === 'string') lines.push(diff.trimEnd());
  else if (typeof content === 'string') lines.push(content.trimEnd().replace(/^/gm, verb === 'Delete' ? '-' : '+'));
  return lines.join('\n');
}

/** Changes come as a list, or by path. They are shown in the form that `apply_patch` takes. */
function patchOf(changes: unknown): string {
  const files = Array.isArray(changes)
    ? changes.map((change) => patchOfFile(valueAt(change, 'path'), change))
    : Object.entries(isObject(changes) ? changes : {}).map(([path, change]) => patchOfFile(path, change));
  return `*** Begin Patch\n${files.join('\n')}\n*** End Patch`;
}

/** `codex exec` prints the command inside the shell that ran it. */
function commandOf(command: unknown): unknown {
  const wrapped = typeof command === 'string' ? /^\S*\b(?:ba|z)?sh -l?c (?:'([^']*)'|([\w./-]+))$/.exec(command) : null;
  return { command: wrapped?.[1] ?? wrapped?.[2] ?? command };
}

function queryOf(query: unknown): unknown {
  return { query };
}

function firstOf(...nodes: [Node, ...Node[]]): Node {
  return nodes.find((node) => node.exists && node.value !== '') ?? nodes[0];
}

/** By its fields rather than its type, which each generation spells in its own way. */
export function activityOf(report: Node, fallbackName: string): Activity {
  const printed = firstOf(report.at('aggregated_output'), report.at('stdout'), report.at('stderr'));
  if (report.at('command').exists)
    return { name: 'shell', input: report.at('command').via(commandOf), output: printed };
  if (report.at('changes').exists) {
    return { name: 'apply_patch', input: report.at('changes').via(patchOf), output: printed };
  }
  const result = report.at('result');
  const output = firstOf(
    result.at('content'),
    result.at('Ok', 'content'),
    result.at('Err'),
    report.at('error', 'message'),
    report.at('error'),
    report.at('agents_states'),
    result,
  );
  if (report.at('query').exists) return { name: 'web_search', input: report.at('query').via(queryOf), output };
  const invocation = firstOf(report.at('invocation'), report);
  const [server, tool] = [invocation.at('server').string, invocation.at('tool').string];
  if (server && tool) return { name: `mcp__${server}__${tool}`, input: invocation.at('arguments'), output };
  return { name: tool ?? fallbackName, input: report, output };
}

function durationOf(report: Node): number | undefined {
  const [secs, nanos] = [report.at('duration', 'secs').number, report.at('duration', 'nanos').number];
  return secs === undefined ? undefined : secs * 1000 + (nanos ?? 0) / 1e6;
}

export function judgeReport(report: Node): Verdict {
  const durationMs = durationOf(report);
  const status = report.at('status').value;
  const code = report.at('exit_code');
  if (status === 'declined') return { status: 'denied' };
  if (code.number) return { ...verdictOfExit(code.number), durationMs };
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
