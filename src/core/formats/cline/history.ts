import * as z from 'zod';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Call, Round } from '../../model/events';
import type { Node } from '../../source/node';
import type { RecordReader } from '../format';
import { readXmlAnswer, xmlCallPattern } from '../shared/text-calls';
import { amountOf, validateOrShow } from '../shared/validate';
import { readUserTurn } from './user-turn';

const XML_CALL = xmlCallPattern(
  `access_mcp_resource act_mode_respond apply_diff apply_patch ask_followup_question attempt_completion browser_action
  codebase_search condense delete_file edit_file execute_command fetch_instructions generate_image insert_content
  list_code_definition_names list_files load_mcp_documentation new_rule new_task plan_mode_respond plan_mode_response
  read_file replace_in_file report_bug run_slash_command search_and_replace search_files summarize_task switch_mode
  update_todo_list use_mcp_tool use_skill use_subagents web_fetch web_search write_to_file`.split(/\s+/),
);
/** These end a turn, and get a result only if the person goes on. */
const FINAL_TOOL = /^(?:attempt_completion|plan_mode_respon(?:d|se)|submit_and_exit)$/;
const CUT_SHORT = /\[Response interrupted by (user|API Error)\]\s*$/;

const messageSchema = z.object({ role: z.string() });
const callSchema = z.object({ id: z.string(), name: z.string() });

/** Anthropic's blocks, but not as a provider received them, so no provider's demands apply. */
export class ClineHistory implements RecordReader {
  constructor(
    private readonly builder: Builder,
    /** The SDK puts the person's words in no tags, and no call in text. */
    private readonly isSdk: boolean,
  ) {}

  record(message: Node): void {
    const { builder } = this;
    const content = message.at('content');
    const blocks = content.string === undefined ? content.items() : [content];
    builder.clock.now = epochMs(message.at('ts').value);
    if (message.at('type').value === 'reasoning') builder.reasoning(message, null, { sealed: 'encrypted' });
    else if (!validateOrShow(builder, message, messageSchema, 'message')) builder.turn.resultsNotRecorded();
    else if (message.at('isSummary').value === true)
      builder.marker(message, 'compaction', 'Context condensed', content);
    else if (message.at('isTruncationMarker').value === true)
      builder.marker(message, 'compaction', 'Context truncated', content);
    else if (message.at('role').value === 'assistant') this.readAnswer(message, blocks);
    else readUserTurn(builder, content, blocks, this.isSdk);
  }

  private readAnswer(message: Node, blocks: Node[]): void {
    const { builder } = this;
    const { now, lastWorkAt } = builder.clock;
    const model = message.at('modelInfo', 'modelId').string ?? message.at('modelInfo', 'id').string;
    const round = builder.round(message, { model });
    builder.turn.movedOn(round);
    if (now !== null && lastWorkAt !== null)
      builder.clock.time(round, { at: lastWorkAt, durationMs: now - lastWorkAt, basis: 'elapsed' });
    const written = blocks.flatMap((block) => this.readBlock(block));
    this.readUsage(round, message.at('metrics'));
    // Of the calls in one text, only the first is sure to be run.
    builder.turn.resultsNotRecorded([...written.slice(1), ...round.calls.filter(({ name }) => FINAL_TOOL.test(name))]);
    builder.turn.responded(round.calls.length === 0 || round.calls.some(({ name }) => FINAL_TOOL.test(name)));

    const ending = blocks.at(-1)?.at('text');
    const cause = CUT_SHORT.exec(ending?.string?.slice(-60) ?? '')?.[1];
    if (!ending || !cause) return;
    builder.turn.responseEnded(round, cause === 'user' ? 'interrupted' : 'failed');
    if (cause !== 'user') builder.saw.failure('request', ending, round);
  }

  /** Returns the calls that are written in its text. */
  private readBlock(block: Node): Call[] {
    const { builder } = this;
    const type = block.string === undefined ? block.at('type').string : 'text';
    const text = block.string === undefined ? block.at(type === 'thinking' ? 'thinking' : 'text') : block;
    if (type === 'text' && !this.isSdk) return readXmlAnswer(builder, text, XML_CALL);
    if (type === 'text') builder.text(block, text);
    else if (type === 'redacted_thinking') builder.reasoning(block, null, { sealed: 'redacted' });
    else if (type === 'thinking' || type === 'reasoning') {
      builder.reasoning(block, text.string ? text : null, text.string ? undefined : { sealed: 'hidden' });
    } else if (type === 'tool_use') {
      const name = validateOrShow(builder, block, callSchema, 'tool call')?.name;
      if (name !== undefined) builder.call(block, { id: block.at('id'), name, input: block.at('input') });
    } else builder.unknown(block, oneLine(type ?? 'Block without a type', 60));
    return [];
  }

  private readUsage(round: Round, metrics: Node): void {
    if (!metrics.exists) return;
    const older = metrics.at('tokens');
    this.builder.setUsage(round, {
      inputTokens: amountOf(metrics.at('inputTokens')) ?? amountOf(older.at('prompt')),
      outputTokens: amountOf(metrics.at('outputTokens')) ?? amountOf(older.at('completion')),
      cacheReadTokens: amountOf(metrics.at('cacheReadTokens')) ?? amountOf(older.at('cached')),
      cacheWriteTokens: amountOf(metrics.at('cacheWriteTokens')),
      costUsd: amountOf(metrics.at('cost')),
    });
    this.builder.trace.usageIsLowerBound ||= round.usage?.inputTokens === null || round.usage?.outputTokens === null;
    if (older.exists) this.builder.trace.usageNotes.add('The file has one count of cached tokens, shown as reads.');
  }
}
