// The many kinds of call in the Responses API, and where each keeps its arguments and its result.
import { AS_JSON } from '../../../model/body';
import { type FileChange, patchText } from '../../../model/file-changes';
import type { Call } from '../../../model/events';
import type { ResultInput } from '../../../model/inputs';
import { decoders } from '../../../source/decoders';
import { isObject, type Node, valueAt } from '../../../source/node';

/** The client runs these, and answers each with an `_output` item. */
export const CLIENT_CALL = /^(?:function|custom_tool|computer|local_shell|shell|apply_patch)_call$/;

/** The provider runs these, and the item holds its own outcome. */
export const HOSTED_CALL = /^(?:web_search|file_search|code_interpreter|image_generation|mcp)_call$/;

/** The provider runs these too, and answers them with an `_output` item of its own. */
const SERVER_CALL = /^(?:program|clock_call|multi_agent_call)$/;

/** Who runs a call. Some tools run on either side, and their items say where. */
export function runnerOf(item: Node, type: string): 'client' | 'provider' | 'unknown' {
  const side = item.at('environment', 'type').value === 'container_reference' ? 'server' : item.at('execution').value;
  if (side === 'server' || HOSTED_CALL.test(type) || SERVER_CALL.test(type)) return 'provider';
  return side === 'client' || CLIENT_CALL.test(type) ? 'client' : 'unknown';
}

export const JSON_CALLS: ReadonlySet<string> = new Set(['function_call', 'mcp_call']);

const CHANGE_KINDS = new Map<unknown, FileChange['kind']>([
  ['create_file', 'add'],
  ['update_file', 'update'],
  ['delete_file', 'delete'],
]);

function changesOf(operation: unknown): FileChange[] {
  const { type, path, diff } = isObject(operation) ? operation : {};
  const kind = CHANGE_KINDS.get(type);
  return kind && typeof path === 'string' ? [{ kind, path, diff: typeof diff === 'string' ? diff : undefined }] : [];
}

const AS = decoders('openai-responses.calls', {
  changes: changesOf,
  patch: (operation: unknown) => (changesOf(operation).length > 0 ? patchText(changesOf(operation)) : operation),
  shell(action: unknown) {
    if (!isObject(action) || !Array.isArray(action.commands)) return action;
    const { commands, ...rest } = action;
    return { command: commands.filter((command) => typeof command === 'string').join('\n'), ...rest };
  },
  // A search's sources are its result.
  withoutSources(action: unknown) {
    if (!isObject(action)) return action;
    const { sources, ...rest } = action;
    return rest;
  },
  sources(sources: unknown) {
    // An empty list says only that the sources were not asked for.
    if (!Array.isArray(sources) || sources.length === 0) return undefined;
    const urls = sources.map((source) => valueAt(source, 'url'));
    return urls.every((url) => typeof url === 'string') ? urls.join('\n') : sources;
  },
  image(item: unknown) {
    const format = valueAt(item, 'output_format');
    return { mimeType: `image/${typeof format === 'string' ? format : 'png'}`, data: valueAt(item, 'result') };
  },
  // One entry a command, each with its two streams and its exit code.
  shellOutput(output: unknown) {
    if (!Array.isArray(output)) return output;
    const streams = output.flatMap((entry) => [valueAt(entry, 'stdout'), valueAt(entry, 'stderr')]);
    return streams.filter((text): text is string => typeof text === 'string' && text !== '').join('\n');
  },
});

export function fileChangesOf(item: Node): Node {
  return item.at('operation').via(AS.changes);
}

export function inputOf(item: Node, type: string): Node | undefined {
  if (type === 'apply_patch_call') return item.at('operation').via(AS.patch);
  if (type === 'shell_call') return item.at('action').via(AS.shell);
  if (type.startsWith('video_')) return item;
  const input = item.first('arguments', 'input', 'code', 'action', 'actions', 'queries', 'revised_prompt');
  if (!input.exists) return undefined;
  return type === 'web_search_call' ? input.via(AS.withoutSources) : input;
}

/** OpenAI bills a search, but not the opening of a page or a look into one. */
export function countSearch({ round }: Call, item: Node): void {
  const isSearch =
    item.at('type').value === 'web_search_call' && (item.at('action', 'type').string ?? 'search') === 'search';
  if (round && isSearch && item.at('status').value !== 'failed') round.webSearches++;
}

/** Null while a hosted call is under way. */
export function hostedResultOf(item: Node): ResultInput | null {
  const status = item.at('status').string;
  const error = item.at('error');
  const cause = [error.first('content', 'message'), error].find((node) => node.exists);
  if (error.value || status === 'failed') return { status: 'error', output: error.value ? cause : null };
  if (item.at('result').string) return { status: 'ok', output: item.via(AS.image) };
  const found = [item.first('output', 'outputs', 'results'), item.at('action', 'sources').via(AS.sources)];
  const output = found.find((node) => node.exists);
  return status === 'completed' || (status === undefined && output) ? { status: 'ok', output } : null;
}

/** How the first command that failed ended, in a word or two. */
function commandFailureOf(item: Node, type: string): string | undefined {
  const output = item.at('output');
  let outcomes: Node[] = [];
  if (type === 'shell_call_output') outcomes = output.items().map((entry) => entry.at('outcome'));
  else if (type === 'local_shell_call_output') outcomes = [output.via(AS_JSON), output.via(AS_JSON).at('metadata')];
  for (const outcome of outcomes) {
    if (outcome.at('type').value === 'timeout' || outcome.at('timed_out').value === true) return 'timed out';
    if (outcome.at('exit_code').number) return `exit ${outcome.at('exit_code').number}`;
  }
  return undefined;
}

export function resultOf(item: Node, type: string): ResultInput & { badge?: string } {
  const output = item.first('output', 'result', 'tools');
  const status = item.at('status').value;
  const badge = commandFailureOf(item, type) ?? (status === 'incomplete' ? status : undefined);
  return {
    status: badge || status === 'failed' ? 'error' : status === 'in_progress' ? 'unknown' : 'ok',
    output: type === 'shell_call_output' ? output.via(AS.shellOutput) : output.exists ? output : null,
    badge,
  };
}
