// In Cursor's stream, a call is an object with one member, such as `shellToolCall`, that holds `args` and then `result`.
import * as z from 'zod';
import type { Builder } from '../../model/builder';
import { type FileChange, recordChanges } from '../../model/file-changes';
import { decoders } from '../../source/decoders';
import { isObject, type Node, valueAt } from '../../source/node';
import { type CallEnd, endCall, failedExit, TIMED_OUT } from '../shared/call-ends';
import { firstOf } from '../shared/nodes';
import { validateOrShow } from '../shared/validate';

const AS = decoders('cursor', { modelArguments, resultText, changesOf });
/** What Cursor itself adds to the arguments. */
const ADDED =
  /^(?:toolCallId|conversationId|parsingResult|simpleCommands|has(?:In|Out)putRedirect|fileOutputThresholdBytes|skipApproval|timeoutBehavior|hardTimeout|closeStdin)$/;
const eventSchema = z.object({ call_id: z.string(), tool_call: z.object({}) });

function modelArguments(args: unknown): unknown {
  return isObject(args) ? Object.fromEntries(Object.entries(args).filter(([key]) => !ADDED.test(key))) : args;
}

function resultText(result: unknown): unknown {
  const printed = [valueAt(result, 'stdout'), valueAt(result, 'stderr')].filter((text) => typeof text === 'string');
  const said = ['content', 'message', 'errorMessage', 'reason'].map((key) => valueAt(result, key)).find(Boolean);
  return printed.length > 0 ? printed.filter(Boolean).join('\n') : (said ?? result);
}

function changesOf(result: unknown): FileChange[] {
  const [path, before, after, diff] = ['path', 'beforeFullFileContent', 'afterFullFileContent', 'diffString']
    .map((key) => valueAt(result, key))
    .map((text) => (typeof text === 'string' ? text : undefined));
  const isNew = diff?.startsWith('--- /dev/null') ?? false;
  return path
    ? [{ kind: isNew ? 'add' : 'update', path, before, after, diff: diff?.replace(/^--- .*\n\+\+\+ .*\n/, '') }]
    : [];
}

function endOf(kind: string, outcome: Node): CallEnd {
  if (kind === 'rejected' || kind === 'permissionDenied') return { status: 'denied' };
  if (kind === 'timeout') return TIMED_OUT;
  return failedExit(outcome.at('exitCode').number) ?? { status: kind === 'success' ? 'ok' : 'error' };
}

function keysOf({ value }: Node): string[] {
  return isObject(value) ? Object.keys(value) : [];
}

/** `beforeCall` is run where the event brings a new call. Its closing event holds the whole call too. */
export function readCallEvent(builder: Builder, event: Node, beforeCall: () => void): void {
  const id = validateOrShow(builder, event, eventSchema, 'tool call')?.call_id;
  if (id === undefined) return;
  const key = keysOf(event.at('tool_call')).find((each) => each.endsWith('ToolCall')) ?? 'function';
  const tool = event.at('tool_call', key);
  const isEnd = event.at('subtype').value === 'completed';
  let call = builder.findCall(id);
  if (!call || !isEnd) {
    beforeCall();
    const name = tool.at('name').string ?? key.replace(/ToolCall$/, '');
    call = builder.call(event, {
      id: event.at('call_id'),
      name,
      input: firstOf(tool, 'args', 'arguments')?.via(AS.modelArguments),
    });
  }
  if (!isEnd) return;

  const kind = keysOf(tool.at('result')).find((each) => isObject(tool.at('result', each).value));
  const outcome = kind ? tool.at('result', kind) : tool.at('result');
  const end: CallEnd = kind ? endOf(kind, outcome) : { status: 'unknown' };
  endCall(builder, event.at('call_id'), event, { ...end, output: outcome.via(AS.resultText) });
  if (outcome.at('diffString').exists) recordChanges(call, outcome.refVia(AS.changesOf));
}
