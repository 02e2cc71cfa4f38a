// SWE-agent's steps. Its history repeats them, and adds only the prompts and the calls as the model made them.
import * as z from 'zod';
import type { Builder } from '../../model/builder';
import { decoders } from '../../source/decoders';
import type { JsonDocument } from '../../source/document';
import { asString, Node, type Ref } from '../../source/node';
import { readPrompt } from '../dialects/openai-common';
import { secondsAt } from '../shared/nodes';
import { validateOrShow } from '../shared/validate';

const stepSchema = z.object({ action: z.string() });
const AS = decoders('swe-agent', { command: (text: unknown) => ({ command: asString(text).trim() }) });

export function* readTrajectory(builder: Builder, document: JsonDocument): Iterable<void> {
  /** By the command that it became. */
  const nativeCalls = new Map<string, Ref>();
  let hasBegun = false;
  for (const message of document.items('history')) {
    const tool = message.at('tool_calls', 0, 'function');
    if (message.at('is_demo').value === true) builder.note(message, 'Demonstration', message.at('content'));
    else if (message.at('role').value === 'assistant') hasBegun = true;
    else if (!hasBegun && message.exists) readPrompt(builder, message, 'info');
    if (tool.exists) nativeCalls.set(asString(message.at('action').value).trim(), tool.ref());
    yield;
  }
  for (const step of document.items('trajectory')) {
    const command = validateOrShow(builder, step, stepSchema, 'step')?.action.trim();
    if (command === undefined) continue;
    builder.round(step);
    builder.turn.working();
    const [thought, observation] = [step.first('thought', 'response'), step.at('observation')];
    if (thought.string) builder.text(thought, thought);
    // The harness writes a last step of its own when it gives up.
    if (command && !/^exit_\w+$/.test(command)) {
      const native = nativeCalls.get(command);
      const tool = native && Node.from(native);
      const name = tool?.at('name').string ?? /^\S{1,60}/.exec(command)?.[0] ?? '';
      const call = builder.call(step.at('action'), {
        id: null,
        name,
        input: tool?.at('arguments') ?? step.at('action').via(AS.command),
      });
      if (observation.exists)
        builder.finish(call, observation, {
          status: 'ok',
          output: observation,
          durationMs: secondsAt(step.at('execution_time')) || null,
        });
      else builder.turn.resultsNotRecorded();
    } else if (observation.string) builder.marker(observation, 'info', 'From the harness', observation);
    yield;
  }
  if ((document.count('attempts') ?? 0) > 1)
    builder.missed(document.ref, builder.note(document.get('attempts'), 'Other attempts'));
}
