// The many kinds of call in the Responses API, and where each keeps its arguments and its result.
import type { ResultInput } from '../../../model/inputs';
import { isObject, type Node, valueAt } from '../../../source/node';

/** The client runs these, and answers each with an `_output` item. */
export const CLIENT_CALLS: ReadonlySet<string> = new Set([
  'function_call',
  'custom_tool_call',
  'computer_call',
  'local_shell_call',
  'shell_call',
  'apply_patch_call',
]);

/** The provider runs these, and the item holds its own outcome. */
export const HOSTED_CALLS: ReadonlySet<string> = new Set([
  'web_search_call',
  'file_search_call',
  'code_interpreter_call',
  'image_generation_call',
  'mcp_call',
]);

export const JSON_CALLS: ReadonlySet<string> = new Set(['function_call', 'mcp_call']);

const PATCH_VERBS = new Map<unknown, string>([
  ['create_file', 'Add'],
  ['update_file', 'Update'],
  ['delete_file', 'Delete'],
]);

/** An operation, spelt as the patch that the same tool takes when it is a function. */
function patchOf(operation: unknown): unknown {
  const verb = PATCH_VERBS.get(valueAt(operation, 'type'));
  if (!verb || !isObject(operation) || typeof operation.path !== 'string') return operation;
  const diff = typeof operation.diff === 'string' && operation.diff ? operation.diff.replace(/\n?$/, '\n') : '';
  return `*** Begin Patch\n*** ${verb} File: ${operation.path}\n${diff}*** End Patch`;
}

function shellOf(action: unknown): unknown {
  if (!isObject(action) || !Array.isArray(action.commands)) return action;
  const { commands, ...rest } = action;
  return { command: commands.filter((command) => typeof command === 'string').join('\n'), ...rest };
}

/** A search's sources are its result. */
function withoutSources(action: unknown): unknown {
  if (!isObject(action)) return action;
  const { sources, ...rest } = action;
  return rest;
}

function listSources(sources: unknown): unknown {
  // An empty list says only that the sources were not asked for.
  if (!Array.isArray(sources) || sources.length === 0) return undefined;
  const urls = sources.map((source) => valueAt(source, 'url'));
  return urls.every((url) => typeof url === 'string') ? urls.join('\n') : sources;
}

function imageOf(item: unknown): unknown {
  const format = valueAt(item, 'output_format');
  return { mimeType: `image/${typeof format === 'string' ? format : 'png'}`, data: valueAt(item, 'result') };
}

/** One entry a command, each with its two streams and its exit code. */
function shellOutputOf(output: unknown): unknown {
  if (!Array.isArray(output)) return output;
  const streams = output.flatMap((entry) => [valueAt(entry, 'stdout'), valueAt(entry, 'stderr')]);
  return streams
    .filter((text) => typeof text === 'string')
    .filter(Boolean)
    .join('\n');
}

export function inputOf(item: Node, type: string): Node | undefined {
  if (type === 'apply_patch_call') return item.at('operation').via(patchOf);
  if (type === 'shell_call') return item.at('action').via(shellOf);
  const input = ['arguments', 'input', 'code', 'action', 'actions', 'queries', 'revised_prompt']
    .map((key) => item.at(key))
    .find((node) => node.exists);
  return type === 'web_search_call' ? input?.via(withoutSources) : input;
}

/** Null while a hosted call is under way. */
export function hostedResultOf(item: Node): ResultInput | null {
  const status = item.at('status').string;
  const error = item.at('error');
  if (error.value || status === 'failed') return { status: 'error', output: error.value ? error : null };
  if (item.at('result').string) return { status: 'ok', output: item.via(imageOf) };
  const output = [
    item.at('output'),
    item.at('outputs'),
    item.at('results'),
    item.at('action', 'sources').via(listSources),
  ].find((node) => node.exists);
  return status === 'completed' || (status === undefined && output) ? { status: 'ok', output } : null;
}

export function resultOf(item: Node, type: string): ResultInput {
  const output = [item.at('output'), item.at('result'), item.at('tools')].find((node) => node.exists);
  const isShell = type === 'shell_call_output';
  const commandFailed = (entry: Node): boolean =>
    entry.at('outcome', 'type').value === 'timeout' || Boolean(entry.at('outcome', 'exit_code').number);
  const failed = item.at('status').value === 'failed' || (isShell && item.at('output').items().some(commandFailed));
  return { status: failed ? 'error' : 'ok', output: isShell ? output?.via(shellOutputOf) : output };
}
