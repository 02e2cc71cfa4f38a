import * as z from 'zod';
import { tailOf } from '../../display/text';
import type { Builder } from '../../model/builder';
import type { Node } from '../../source/node';
import { ABORTED, addScriptedCall, type CallEnd, endCall, failedExit, TIMED_OUT } from '../shared/call-ends';
import { amountOf, validateOrShow } from '../shared/validate';
import { readUsage } from './usage';

const resultSchema = z.object({ toolCallId: z.string() });

/** pi puts the cause of a failure in the result's last line. */
function failureOf(text: string): CallEnd {
  const line = tailOf(text, 400).split('\n').at(-1) ?? '';
  if (line === 'Tool execution was blocked') return { status: 'denied' };
  if (/^(?:Command|Operation) aborted$/.test(line)) return ABORTED;
  if (line.startsWith('Command timed out after')) return TIMED_OUT;
  return failedExit(/^Command exited with code (-?\d+)$/.exec(line)?.[1]) ?? { status: 'error' };
}

/** `isTimed` is false where the call's start is not known, so that only a measured duration counts. */
export function readToolResult(builder: Builder, message: Node, isTimed: boolean): void {
  if (!validateOrShow(builder, message, resultSchema, 'tool result')) return;
  const output = message.at('content');
  const isError = message.at('isError').value === true;
  const end: CallEnd = isError ? failureOf(output.at(0, 'text').string ?? '') : { status: 'ok' };
  const durationMs = amountOf(message.at('durationMs')) ?? (isTimed ? undefined : null);
  const call = endCall(builder, message.at('toolCallId'), message, { ...end, output, durationMs });
  builder.clock.markWork(builder.clock.now);
  readUsage(builder, message);
  if (!call) return;
  if (!isTimed) call.at = builder.clock.now === null ? null : builder.clock.now - (durationMs ?? 0);
  for (const nested of message.at('nestedCalls', 'calls').items()) {
    const status = nested.at('status').value;
    const outcome = { output: nested.at('error'), durationMs: amountOf(nested.at('durationMs')) };
    const name = nested.at('name').string ?? 'Tool without a name';
    const hasEnded = status === 'ok' || status === 'error';
    addScriptedCall(builder, call, nested, name, nested.at('arguments'), hasEnded ? { status, ...outcome } : null);
  }
}
