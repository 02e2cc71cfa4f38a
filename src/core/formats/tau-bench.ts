import * as z from 'zod';
import { oneLine } from '../display/text';
import { decodeJson } from '../model/body';
import type { Builder } from '../model/builder';
import { epochMs } from '../model/clock';
import type { Call } from '../model/events';
import { runAtOnce } from '../slices';
import { decoders } from '../source/decoders';
import { documentOf, type JsonDocument } from '../source/document';
import { asString, isObject, type Node, valueAt } from '../source/node';
import { Runs } from './containers/runs';
import { Choice } from './dialects/openai-chat/choice';
import { readOpenAiUsage, readPrompt } from './dialects/openai-common';
import type { Format, RecordReader } from './format';
import { endInFailure } from './shared/failure';
import { wholeRecord } from './shared/nodes';
import { addSection, factOf, factsOf } from './shared/sections';
import { validateOrShow } from './shared/validate';

const messageSchema = z.object({ role: z.string() });
const RUN_FACTS = {
  task_id: 'Task',
  trial: 'Trial',
  termination_reason: 'Ended by',
  user_cost: 'Cost of the simulated user',
};

/** The `act` and `react` strategies have the model write its call as JSON. */
const AS = decoders('tau-bench', {
  action: (text: unknown) => decodeJson(asString(text).split('Action:').slice(1).at(-1)),
});

function isRun(value: unknown): boolean {
  if (!isObject(value) || !('task_id' in value)) return false;
  return (Array.isArray(value.traj) && 'reward' in value) || ('termination_reason' in value && 'messages' in value);
}

class Simulation {
  private written: Call | null = null;

  constructor(
    private readonly builder: Builder,
    private readonly model: string | undefined,
  ) {}

  readMessage(message: Node): void {
    const { builder, written } = this;
    const role = validateOrShow(builder, message, messageSchema, 'message')?.role;
    const content = message.at('content');
    const failed = message.at('error').value === true || /^(?:API output: )?Error:/.test(content.string ?? '');
    const result = { status: failed ? 'error' : 'ok', output: content } as const;
    builder.clock.now = epochMs(message.at('timestamp').value);
    this.written = null;
    if (role === 'assistant') this.readAnswer(message);
    else if (message.at('tool_messages').exists)
      for (const each of message.at('tool_messages').items()) this.readMessage(each);
    else if (role === 'tool' && message.at('requestor').value === 'user')
      builder.step(message, "Result of the user's tool", content);
    else if (role === 'tool') builder.result(message, message.first('tool_call_id', 'id'), result);
    else if (written) builder.finish(written, message, result);
    else if (role !== undefined) {
      // The user is a model too, but its calls and its usage are not the agent's.
      if (content.exists) builder.turn.movedOn(readPrompt(builder, message, 'info'));
      for (const call of message.at('tool_calls').items())
        builder.step(call, `The user ran ${oneLine(call.at('name').string ?? 'a tool', 60)}`, call.at('arguments'));
    }
  }

  private readAnswer(message: Node): void {
    const { builder } = this;
    const round = builder.round(message, { model: this.model });
    builder.turn.movedOn(round);
    const choice = new Choice(builder, 'history');
    choice.read(message);
    choice.end(true);
    readOpenAiUsage(builder, round, message.at('usage'));
    builder.setUsage(round, { costUsd: message.at('cost').number });
    const action = message.at('content').via(AS.action);
    const name = action.at('name').string;
    if (name && name !== 'respond')
      this.written = builder.call(message, { id: null, name, input: action.at('arguments') });
  }
}

class Results implements RecordReader {
  private readonly runs: Runs;
  private model: string | undefined;

  constructor(private readonly builder: Builder) {
    this.runs = new Runs(builder);
  }

  record(record: Node): void {
    if (isRun(record.value)) this.readRun(record);
    else if (record.at('simulations').exists) runAtOnce(this.readResults(documentOf(record)));
    else if (record.exists) this.builder.unknown(record, 'Record');
  }

  *readResults(results: JsonDocument): Iterable<void> {
    const info = results.get('info');
    this.model = info.at('agent_info', 'llm').string;
    const facts = [
      ...factOf('Domain', info.at('environment_info', 'domain_name').value),
      ...factOf('Simulated user', info.at('user_info', 'llm').value),
    ];
    addSection(this.builder.trace, 'Evaluation', facts);
    for (const simulation of results.items('simulations')) yield this.record(simulation);
  }

  private readRun(record: Node): void {
    const messages = record.first('traj', 'messages').items();
    const metadata = factsOf(record.value, RUN_FACTS).filter(({ value }) => value !== null);
    const [task, trial] = ['Task', 'Trial'].map((label) => metadata.find((fact) => fact.label === label)?.value);
    const prompt = messages.find((message) => message.at('role').value === 'user')?.at('content').string;
    const score = record.at('reward').number ?? record.at('reward_info', 'reward').number;
    const id = this.runs.nextId(oneLine(`${task ?? ''}${trial ? `_trial_${trial}` : ''}`, 100));
    const builder = this.runs.start({ id, label: oneLine(prompt ?? `Task ${id}`), score, metadata }, record)?.builder;
    if (!builder) return;
    const simulation = new Simulation(builder, this.model);
    for (const message of messages) simulation.readMessage(message);
    if (messages.length === 0 && record.at('ticks', 0).exists)
      builder.missed(record.at('ticks'), builder.note(record.at('ticks'), 'Ticks of a voice run'));

    const [reason, error] = [record.at('termination_reason'), record.at('info', 'error')];
    builder.clock.now = null;
    const reward = record.at('reward_info').exists ? record.at('reward_info') : record.at('info', 'reward_info');
    if (reward.exists) builder.marker(reward, 'info', 'Reward', reward);
    if (error.string || reason.string?.endsWith('_error'))
      endInFailure(builder, 'run', record, 'The run failed', error.string ? error : reason);
    else if (reason.string && !reason.string.endsWith('_stop')) {
      builder.marker(reason, 'interruption', 'Stopped by the benchmark', reason);
      builder.turn.ended('interrupted');
    } else builder.turn.ended('completed');
    builder.turn.resultsNotRecorded();
  }
}

/** The results of tau-bench and of tau2. */
export const tauBench: Format = {
  id: 'tau-bench',
  label: 'tau-bench results',
  traits: { cacheAccounting: 'included', epochClock: true },
  recognise: ({ records: [first] }) => isRun(first) || isRun(valueAt(first, 'simulations', 0)),
  *readDocument(document, { builder }) {
    const results = new Results(builder);
    if (document.keys.includes('simulations')) yield* results.readResults(document);
    else results.record(wholeRecord(document));
  },
  readRecords: ({ builder }) => new Results(builder),
};
