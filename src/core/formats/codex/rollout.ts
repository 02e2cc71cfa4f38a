import { oneLine } from '../../display/text';
import { sentenceCase } from '../../display/words';
import { AS_JSON } from '../../model/body';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import { isObject, type Node } from '../../source/node';
import { isStandaloneOutput } from '../dialects/openai-responses/items';
import type { ReadContext, RecordReader } from '../format';
import { validateOrShow } from '../shared/validate';
import { Answers } from './answers';
import { Calls } from './calls';
import { SubAgents } from './sub-agents';
import { CONTENT } from './content';
import { describeThread, isBareHeader } from './header';
import { Inheritance } from './inheritance';
import { Prompts } from './prompts';
import { Rounds } from './rounds';
import { envelopeSchema, messageSchema } from './schemas';
import { Spend } from './spend';
import { Turns } from './turns';

const NEEDS_PAYLOAD = new Set(['session_meta', 'response_item', 'event_msg', 'turn_context', 'compacted']);
const CALL = /^(?:function|custom_tool|local_shell|tool_search|web_search|image_generation)_call$/;
const OUTPUT = /^(?:function_call|custom_tool_call|tool_search)_output$/;
const AGENT_MESSAGE_AS_JSON = /^\{"author":"\/[\w/]+","recipient":"\/.*"trigger_turn":\w+\}$/;
const COMPACTION = /^(?:compaction|compaction_summary|context_compaction)$/;
/** Known records that look like conversation, but restate the history's items or declare settings. */
const RESTATING =
  /_(?:begin|delta|request|updated|applied)$|^(?:raw_response_\w+|item_started|world_state|retained_context|security_risk_score|additional_tools|guardian_assessment|FunctionCallOutput|HookPrompt)$/;
const TOOL_REPORT =
  /^(?:\w+_end|dynamic_tool_call_response|CommandExecution|FileChange|\w*ToolCall|Image(?:View|Generation)|WebSearch|Extension)$/;

/** Hands each record of a rollout to the part that knows it. */
export class Rollout implements RecordReader {
  private readonly builder: Builder;
  private readonly rounds: Rounds;
  private readonly turns: Turns;
  private readonly spend: Spend;
  private readonly prompts: Prompts;
  private readonly answers: Answers;
  private readonly calls: Calls;
  private readonly subAgents: SubAgents;
  private inheritance: Inheritance | null = null;
  private isCopying = false;

  constructor({ builder, path }: ReadContext) {
    this.builder = builder;
    this.rounds = new Rounds(builder);
    this.turns = new Turns(builder, this.rounds);
    this.spend = new Spend(builder, this.rounds);
    const subAgents = (this.subAgents = new SubAgents(builder, path));
    this.prompts = new Prompts(builder, this.turns, subAgents);
    this.answers = new Answers(builder, this.rounds);
    this.calls = new Calls(builder, this.rounds, subAgents);
  }

  record(record: Node): void {
    const { builder } = this;
    const type = record.at('type').string ?? '';
    const payload = record.at('payload');
    builder.clock.now = payload.exists ? epochMs(record.at('timestamp').value) : null;
    if (this.inheritance?.covers(record, builder.clock.now)) this.inherited(record, payload);
    else if (!payload.exists && !NEEDS_PAYLOAD.has(type)) this.bare(record);
    else if (
      isObject(payload.value) ||
      !NEEDS_PAYLOAD.has(type) ||
      validateOrShow(builder, record, envelopeSchema, 'record')
    ) {
      this.enveloped(record, type, payload);
    }
  }

  private enveloped(record: Node, type: string, payload: Node): void {
    switch (type) {
      case 'response_item':
        return this.item(record, payload);
      case 'event_msg':
        return this.event(record, payload.at('type').value === 'item_completed' ? payload.at('item') : payload);
      case 'session_meta':
        return this.header(record, payload);
      case 'turn_context':
        return this.turns.context(record, payload);
      case 'compacted':
        return this.turns.compact(record, payload.at('message'));
      case 'inter_agent_communication':
        return this.prompts.fromAgent(record, payload);
      case 'realtime_item':
        return this.speech(record, payload);
      case 'token_usage_record': {
        const [owner, own] = [payload.at('thread_id').string, this.inheritance?.threadId];
        if (owner && own && owner !== own) return this.note(record, 'Token usage of another thread');
        return this.spend.usageRecord(record, payload);
      }
      default:
        return this.other(record, payload, type);
    }
  }

  /** The oldest logs have no envelope, and no times but the header's. */
  private bare(record: Node): void {
    if (record.at('record_type').exists) this.rounds.attach(record, 'State');
    else if (!isBareHeader(record.value)) this.item(record, record);
    else {
      this.builder.trace.startedAt ??= record.at('timestamp').string ?? null;
      this.header(record, record);
    }
  }

  /** The first header is the file's identity; a later one is a parent's, or a resumption. */
  private header(record: Node, header: Node): void {
    const { trace, thread } = this.builder;
    this.builder.note(record, 'Session header');
    if (this.inheritance || thread.tally.rounds > 0) return;
    this.inheritance = new Inheritance(header);
    if (!thread.parent) describeThread(trace, header);
    if (header.at('history_base').exists) this.continueEarlierFile(record, header);
  }

  /** A fork or a revert may refer to the start of another rollout instead of copying it. Each file is counted alone. */
  private continueEarlierFile(record: Node, header: Node): void {
    const { trace } = this.builder;
    const base = header.at('history_base');
    this.builder.marker(record, 'info', 'The earlier history is in another file', base);
    this.calls.hasEarlierFile = this.spend.hasEarlierFile = true;
    const ownFrom = header.first('forked_from_ordinal_exclusive', 'subagent_history_start_ordinal').number ?? Infinity;
    if (header.at('forked_from_id').exists && ownFrom >= (base.at('end_ordinal_exclusive').number ?? 0)) return;
    trace.usageIsLowerBound = true;
    trace.usageNotes.add("The thread's earlier turns are in another file, and are not counted.");
  }

  private inherited(record: Node, payload: Node): void {
    const { builder } = this;
    if (!this.isCopying) {
      this.isCopying = true;
      builder.marker(record, 'info', 'Forked: the history copied from the parent thread is folded, and not counted');
      builder.trace.usageNotes.add('The history that a fork copied from its parent is not counted again.');
    }
    const type = payload.at('type').string ?? record.at('type').string ?? 'record';
    const id = payload.at('call_id').string;
    if (type === 'token_count') this.spend.advance(payload.at('info'));
    else if (type === 'turn_context') this.rounds.model = payload.at('model').string ?? null;
    else if (id && type.endsWith('_call')) this.calls.copied.add(id);
    else if (id && type.endsWith('_output')) this.calls.copied.delete(id);

    const role = type === 'message' ? payload.at('role').string : undefined;
    const label = `Inherited ${sentenceCase(role ? `${role} message` : type).toLowerCase()}`;
    builder.note(record, label, role ? payload.at('content').via(CONTENT.tidied) : null);
  }

  private item(record: Node, item: Node): void {
    const type = item.at('type').string ?? '';
    if (type === 'message') return this.message(record, item);
    if (isStandaloneOutput(this.builder, item)) return this.prompts.fromTool(record, item);
    if (OUTPUT.test(type)) return this.calls.result(record, item);
    if (type === 'agent_message') return this.prompts.fromAgent(record, item);
    if (COMPACTION.test(type)) return this.turns.compactionNotice(record);
    if (type !== 'reasoning' && !CALL.test(type))
      return this.other(record, item, type === 'ghost_snapshot' ? 'Snapshot for undo' : type);
    this.turns.modelSpoke(false);
    if (type === 'reasoning') this.answers.reasoning(record, item);
    else this.calls.call(record, item, type);
  }

  private message(record: Node, item: Node): void {
    const role = validateOrShow(this.builder, item, messageSchema, 'message')?.role;
    const text = item.at('content', 0, 'text');
    // Before these messages had a type of their own, they were JSON in the assistant's role.
    if (role === 'assistant' && AGENT_MESSAGE_AS_JSON.test(text.string ?? ''))
      this.prompts.fromAgent(record, text.via(AS_JSON));
    else if (role === 'assistant') {
      this.answers.message(record, item);
      this.turns.modelSpoke(item.at('phase').value !== 'commentary');
    } else if (role === 'user') {
      this.answers.startTurn();
      this.prompts.item(record, item, item !== record);
    } else if (role !== undefined) this.builder.note(record, sentenceCase(`${role} instructions`), item.at('content'));
  }

  /** The events in upper camel case are the items of `item_completed`, which took over from the others. */
  private event(record: Node, event: Node): void {
    const { turns, answers } = this;
    const type = event.at('type').string ?? record.at('payload', 'type').string ?? '';
    if (type === 'token_count') return this.spend.tokenCount(record, event);
    const words = event.first('message', 'content', 'summary_text', 'text');
    switch (type) {
      case 'user_message':
      case 'UserMessage':
        return this.prompts.event(record, words);
      case 'agent_message':
      case 'AgentMessage':
      case 'Plan':
        return answers.event('text', record, words);
      case 'agent_reasoning':
      case 'agent_reasoning_raw_content':
      case 'Reasoning':
        return answers.event('reasoning', record, words);
      case 'task_started':
      case 'turn_started':
        this.calls.endTurn();
        answers.startTurn();
        return turns.start(record);
      case 'task_complete':
      case 'turn_complete':
        return turns.complete(record, event);
      case 'turn_aborted':
        return turns.abort(record, event);
      case 'error':
        return turns.fail(record, event);
      case 'thread_rolled_back':
        return turns.rollBack(record, event);
      case 'context_compacted':
      case 'ContextCompaction':
        return turns.compactionNotice(record);
      case 'sub_agent_activity':
      case 'SubAgentActivity':
        this.subAgents.learn(event.at('agent_thread_id').value, event.at('kind').value);
        // An agent completes on its own, and not as part of a call.
        if (event.at('kind').value === 'completed' || !this.calls.report(record, event, type)) this.note(record, type);
        return;
      case 'entered_review_mode':
      case 'EnteredReviewMode':
        this.builder.marker(record, 'info', 'Review started', event.at('user_facing_hint'));
        return;
      case 'thread_name_updated':
        return this.rename(record, event.at('thread_name').string);
      default:
        if (!TOOL_REPORT.test(type)) this.other(record, event, type);
        else if (!this.calls.report(record, event, type)) this.note(record, type);
    }
  }

  private speech(record: Node, item: Node): void {
    const [speaker, text] = [item.at('role').value === 'user' ? 'user' : 'assistant', item.at('text')];
    if (text.string) this.builder.marker(record, 'info', `Spoken by the ${speaker}`, text);
    else this.note(record, item.at('type').string ?? 'realtime_item');
  }

  private rename(record: Node, name: string | undefined): void {
    if (name && !this.builder.thread.parent) this.builder.trace.title = oneLine(name, 100);
    this.builder.note(record, 'Thread renamed');
  }

  private other(record: Node, payload: Node, type: string): void {
    this.note(record, type);
    if (!RESTATING.test(type)) this.builder.passOver(payload, this.builder.trace.events.at(-1));
  }

  private note(record: Node, type: string): void {
    this.builder.note(record, sentenceCase(type) || 'Record without a type');
  }
}
