import type { Builder } from '../../../model/builder';
import { amend, type Call, type Round } from '../../../model/events';
import { addKnown } from '../../../model/usage';
import { documentOf, type JsonDocument } from '../../../source/document';
import { type Node, valueAt } from '../../../source/node';
import { amountOf } from '../../shared/validate';
import type { Conversation, Dialect, RecordKind } from '../dialect';
import { Dialogue } from '../dialogue';

const OWN_STEPS = new Set<unknown>(['user_input', 'model_output', 'function_result']);
const UNFINISHED = new Set<unknown>(['in_progress', 'queued']);

function hasOwnSteps(steps: unknown): boolean {
  return Array.isArray(steps) && steps.some((step) => OWN_STEPS.has(valueAt(step, 'type')));
}

function recognise(value: unknown): boolean {
  const event = valueAt(value, 'event_type');
  if (event === 'interaction.created') return valueAt(value, 'interaction', 'id') !== undefined;
  if (event === 'step.start')
    return valueAt(value, 'index') !== undefined && valueAt(value, 'step', 'type') !== undefined;
  const isInteraction = valueAt(value, 'object') === 'interaction' && valueAt(value, 'status') !== undefined;
  return (
    isInteraction ||
    (valueAt(value, 'model') !== undefined && hasOwnSteps(valueAt(value, 'input') ?? valueAt(value, 'steps')))
  );
}

function isFromModel(step: Node): boolean {
  const type = step.at('type').value;
  return type !== 'user_input' && type !== 'function_result';
}

class Interactions implements Conversation {
  private readonly dialogue: Dialogue;
  /** The calls of the streamed response, by index, with their arguments so far. */
  private readonly calls = new Map<unknown, { call: Call; json: string }>();
  /** The calls that a request answers may be in an interaction that the provider stores. */
  private continuesStored = false;

  constructor(private readonly builder: Builder) {
    this.dialogue = new Dialogue(builder);
  }

  kindOf(record: Node): RecordKind {
    return record.at('event_type').exists || !record.exists ? 'event' : record.at('type').exists ? 'message' : 'body';
  }

  request(request: JsonDocument, repeated: number): Iterable<void> {
    const { dialogue } = this;
    dialogue.model = request.get('model').string;
    this.continuesStored = request.get('previous_interaction_id').exists;
    const steps = request.count('input') === null ? [request.get('input')] : request.items('input');
    return dialogue.request(steps, repeated, request.get('system_instruction'), (step) => this.message(step));
  }

  message(step: Node): void {
    const isPrompt = step.string !== undefined || /^(?:text|image)$/.test(step.at('type').string ?? '');
    this.dialogue.message(step, !isPrompt && isFromModel(step));
    this.builder.pairBy({ allowsOrphans: this.continuesStored });
    if (isPrompt) this.dialogue.user(step, step);
    else this.readStep(step);
  }

  *response(response: JsonDocument): Iterable<void> {
    let round: Round | undefined;
    const begin = (): Round => this.dialogue.response(response, response.get('model').string, false);
    for (const step of response.items('steps')) {
      // A stored interaction also holds what it was sent.
      if (!round && isFromModel(step)) round = begin();
      this.readStep(step);
      yield;
    }
    this.end(round ?? begin(), response);
  }

  event(event: Node): void {
    const { builder, dialogue, calls } = this;
    const [type, index, delta] = [event.at('event_type').string, event.at('index').value, event.at('delta')];
    if (type === 'error') return dialogue.fail(event, event.at('error', 'message'), event.at('error', 'code').string);
    if (!type?.startsWith('step.') && !type?.startsWith('interaction.'))
      return void (event.exists && builder.unknown(event, 'Event'));
    const isStart =
      type === 'interaction.created' || (type === 'step.start' && !dialogue.streaming) || !builder.current;
    const round =
      (!isStart && builder.current) || dialogue.response(event, event.at('interaction', 'model').string, true);
    round.alsoAt(event.ref());
    const open = calls.get(index);
    if (type === 'interaction.completed') this.end(round, documentOf(event.at('interaction')));
    else if (type === 'step.start') {
      const call = this.readStep(event.at('step'));
      if (call) calls.set(index, { call, json: '' });
      else calls.delete(index);
    } else if (type === 'step.stop' && open?.json && !dialogue.hasLoss)
      builder.saw.argumentText(open.call, open.json, event.ref());
    else if (type === 'step.delta') {
      const kind = delta.at('type').value;
      if (kind === 'text') dialogue.say('text', event, delta.at('text'));
      else if (kind === 'thought_summary') dialogue.say('reasoning', event, delta.at('content', 'text'));
      else if (kind === 'arguments_delta' && open) {
        builder.append(open.call, delta.at('arguments'));
        open.json += delta.at('arguments').string ?? '';
      } else if (kind !== 'thought_signature') builder.unknown(delta, 'Delta');
    }
  }

  endStream(): void {
    this.dialogue.endStream();
  }

  /** Returns the call, if the step is one. */
  private readStep(step: Node): Call | null {
    const { builder, dialogue } = this;
    const type = step.at('type').string ?? 'Step';
    if (type === 'function_call') return dialogue.call(step, step, step.at('id'), step.at('arguments'));
    dialogue.endProse();
    if (type === 'user_input') dialogue.user(step, step.at('content'));
    else if (type === 'thought')
      for (const part of step.at('summary').items()) dialogue.say('reasoning', part, part.at('text'));
    else if (type === 'model_output') {
      for (const part of step.at('content').items()) {
        if (part.at('text').exists) dialogue.say('text', part, part.at('text'));
        else builder.text(part, part);
      }
    } else if (type.endsWith('_call')) {
      const name = step.at('name').string ?? type.replace(/_call$/, '');
      const call = builder.call(step, { id: step.at('id'), name, input: step.at('arguments'), expectsResult: false });
      amend(call, { hosted: true });
    } else if (type.endsWith('_result')) {
      const status = step.at('is_error').value === true ? 'error' : 'ok';
      dialogue.result(step, step.at('call_id'), step.at('name'), { status, output: step.at('result') });
    } else builder.unknown(step, type);
    return null;
  }

  private end(round: Round, interaction: JsonDocument): void {
    const { builder, dialogue } = this;
    const [usage, status] = [interaction.get('usage'), interaction.get('status')];
    const count = (kind: string): number | null => amountOf(usage.at(`total_${kind}_tokens`));
    builder.setUsage(round, {
      inputTokens: addKnown(count('input'), count('tool_use')),
      outputTokens: addKnown(count('output'), count('thought')),
      cacheReadTokens: count('cached'),
    });
    this.calls.clear();
    if (status.value === 'failed') dialogue.fail(status, interaction.get('errors').at(0, 'message'));
    else if (status.value === 'cancelled') builder.turn.responseEnded(round, 'interrupted', status);
    else if (status.value === 'incomplete') builder.turn.responseEnded(round, 'token-limit', status);
    else if (UNFINISHED.has(status.value)) builder.turn.working();
    else dialogue.stop(status);
  }
}

/** Gemini's Interactions API, whose conversations are lists of typed steps. */
export const interactionsDialect: Dialect = {
  traits: { cacheAccounting: 'included' },
  historyKey: 'input',
  recognise,
  holdsRequest: (body) => body.keys.includes('input'),
  holdsResponse: (body) => body.keys.includes('status') && !body.keys.includes('event_type'),
  isFromModel,
  continuesStored: (request) => request.get('previous_interaction_id').exists,
  open: (builder) => new Interactions(builder),
};
