// A tool call as the chat view showed it: it knows the outcome, but seldom the arguments.
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import type { Call } from '../../model/events';
import { decoders } from '../../source/decoders';
import { asString, memberOf, type Node, valueAt } from '../../source/node';
import { type CallEnd, endCall, failedExit } from '../shared/call-ends';
import { amountOf } from '../shared/validate';
import { messageText, resultBlocks } from './text';

const AS = decoders('copilot-vscode.invocation', { inputOf, outputOf });
/** `isConfirmed` as a flag, or its kinds "denied" and "skipped". */
const REFUSALS: unknown[] = [false, 0, 5];

export function isInvocation(part: Node): boolean {
  return part.at('kind').string === 'toolInvocationSerialized';
}

/** Null where the part tells of no failure. */
export function failureOf(part: Node): CallEnd | null {
  const confirmation = part.at('isConfirmed');
  if (REFUSALS.includes(confirmation.at('type').value ?? confirmation.value)) return { status: 'denied' };
  const exitCode = part.at('toolSpecificData', 'terminalCommandState', 'exitCode').number;
  return failedExit(exitCode) ?? (part.at('resultDetails', 'isError').value === true ? { status: 'error' } : null);
}

/** Only commands and sub-agents are timed. */
export function durationOf(part: Node | undefined): number | null {
  const data = part?.at('toolSpecificData');
  return data ? (amountOf(data.at('terminalCommandState', 'duration')) ?? amountOf(data.at('duration'))) : null;
}

function inputOf(part: unknown): unknown {
  const data = memberOf(part, 'toolSpecificData');
  const line = memberOf(data, 'commandLine');
  const command = memberOf(line, 'userEdited') ?? memberOf(line, 'original') ?? memberOf(data, 'command');
  if (command !== undefined) return { command };
  const hasArguments = ['todoList', 'subagent'].includes(asString(memberOf(data, 'kind')));
  return hasArguments
    ? data
    : (memberOf(data, 'rawInput') ?? memberOf(data, 'input') ?? valueAt(part, 'resultDetails', 'input'));
}

function outputOf(part: unknown): unknown {
  const data = memberOf(part, 'toolSpecificData');
  const shown = valueAt(data, 'terminalCommandOutput', 'text') ?? memberOf(data, 'result') ?? memberOf(data, 'output');
  return shown ?? resultBlocks(valueAt(part, 'resultDetails', 'output'));
}

export function readInvocation(builder: Builder, part: Node, uncounted = false): Call {
  const input = part.via(AS.inputOf);
  const message = messageText(part.at('pastTenseMessage').value ?? part.at('invocationMessage').value);
  const call = builder.call(part, {
    id: part.at('toolCallId'),
    name: part.at('toolId').string ?? 'Tool without a name',
    input,
    expectsResult: false,
    extra: { uncounted, headline: (!input.exists && oneLine(message, 200)) || undefined },
  });
  // The clock holds the request's time, which is not the call's.
  call.at = null;
  const hasRun = part.at('isComplete').value === true && part.at('isConfirmed').exists;
  const end = failureOf(part) ?? (hasRun ? { status: 'ok' } : null);
  if (end) endCall(builder, call, part, { ...end, output: part.via(AS.outputOf), durationMs: durationOf(part) });
  return call;
}
