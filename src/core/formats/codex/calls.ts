import { AS_JSON, decodeJson, readBody } from '../../model/body';
import type { Builder } from '../../model/builder';
import { amend, type Call } from '../../model/events';
import { recordChanges } from '../../model/file-changes';
import { isFailure } from '../../model/values';
import { asString, type Node, valueAt } from '../../source/node';
import { noteArguments } from '../dialects/openai-common';
import { countSearch, HOSTED_CALL, hostedResultOf, inputOf } from '../dialects/openai-responses/calls';
import { callIdSchema } from '../dialects/openai-responses/items';
import { validateOrShow } from '../shared/validate';
import { activityOf, judgeReport, spanOf } from './activity';
import type { SubAgents } from './sub-agents';
import { CONTENT } from './content';
import { scriptHeadline, stdinHeadline } from './headlines';
import { judgeOutput, OUTPUT, type Output, type Verdict } from './outputs';
import type { Rounds } from './rounds';
import { callSchema } from './schemas';

/** Calls that have no `name` are named after their type. */
const BUILT_IN = /^(?:local_)?(shell|tool_search|web_search|image_generation)_call$/;

const AGENT_TOOL = /^(?:\w+_agent|send_input|send_message|followup_task)$/;

function nameOf(item: Node): string {
  const [namespace = '', name = ''] = [item.at('namespace').string, item.at('name').string];
  return namespace.startsWith('mcp__') ? `${namespace.replace(/__$/, '')}__${name}` : name;
}

/** Calls and results come from the history's items; the events that report a tool's end add outcome and time. */
export class Calls {
  /** Ids whose next result is a copy: the call was replayed, or inherited. */
  readonly copied = new Set<string>();
  /** The results before the first response may be for calls in that file. */
  hasEarlierFile = false;
  /** Verdicts that came before the result. */
  private readonly reported = new Map<Call, Verdict>();
  /** Calls that left something running, by the words that name it: "session ID 7", "cell ID 2". */
  private readonly running = new Map<string, Call>();
  /** For a call that waits for one of those, its name. */
  private readonly waitsFor = new Map<Call, string>();
  /** Calls that couldn't be read. Their results are no second fault. */
  private unreadable = 0;
  /** The code-mode script that is at work. */
  private script: Call | null = null;

  constructor(
    private readonly builder: Builder,
    private readonly rounds: Rounds,
    private readonly subAgents: SubAgents,
  ) {
    builder.pairBy({ uniqueIds: true });
  }

  call(record: Node, item: Node, type: string): void {
    const { builder } = this;
    const builtIn = BUILT_IN.exec(type)?.[1];
    const id = item.at(builtIn && !item.at('call_id').exists ? 'id' : 'call_id');
    const input = inputOf(item, type);
    const first = builder.findCall(id.string);
    if (first && JSON.stringify(readBody(first.input)) === JSON.stringify(input?.value) && !first.abandoned) {
      if (first.resultRef) this.copied.add(id.string ?? '');
      first.alsoAt(record.ref());
      return;
    }

    this.rounds.item(record, true);
    if (!builtIn && !validateOrShow(builder, item, callSchema, 'tool call')) {
      this.unreadable++;
      return;
    }
    const isHosted = HOSTED_CALL.test(type);
    const extra = isHosted ? { hosted: true } : undefined;
    const expectsResult = !isHosted && item.at('execution').value !== 'server' && item.at('async').value !== true;
    const call = builder.call(record, { id, name: builtIn ?? nameOf(item), input, expectsResult, extra });
    if (isHosted) countSearch(call, item);
    if (isHosted) builder.finish(call, record, { status: 'ok', ...hostedResultOf(item), durationMs: null });
    else if (type === 'function_call' && input) this.readArguments(call, input);
    else if (call.name === 'exec') {
      this.script = call;
      // A copy, since a slice would keep the whole script in memory.
      amend(call, { headline: structuredClone(scriptHeadline(input?.string ?? '')) });
    }
  }

  result(record: Node, item: Node): void {
    const { builder, rounds } = this;
    const id = item.at('call_id');
    const isSearch = item.at('tools').exists;
    const isInherited = this.hasEarlierFile && id.string && !builder.current && !builder.findCall(id.string);
    if (isInherited || this.copied.delete(id.string ?? '') || (isSearch && !id.exists)) {
      builder.note(record, isSearch ? 'Tools found' : 'Result of an inherited or repeated call');
      return;
    }
    rounds.result();
    if (!validateOrShow(builder, item, callIdSchema, 'tool result')) return builder.turn.resultsNotRecorded();
    const raw = item.at(isSearch ? 'tools' : 'output');
    const output = judgeOutput(raw.value);
    const known = builder.findCall(id.string);
    if (!known && this.unreadable > 0) {
      this.unreadable--;
      builder.note(record, 'Result of an unreadable call', raw);
      return;
    }
    if (known?.name === 'exec' && known.resultRef && !output.hasHeader && output.status === 'ok') {
      // A script may send any number of notices under its call's id.
      builder.marker(record, 'notification', 'Notice from a script', raw);
      return;
    }

    if (known && rounds.isWrittenLate && known.at !== null && !known.resultRef) known.at -= output.durationMs ?? 0;
    // The time to a refusal is the person's, although an MCP tool's header gives it as the tool's.
    const measured = known && this.reported.get(known)?.status === 'denied' ? undefined : output.durationMs;
    const unmeasured = rounds.isWrittenLate ? null : undefined;
    const call = builder.result(record, id, {
      status: output.status,
      output: raw.via(OUTPUT.withoutHeader),
      durationMs: known?.basis === 'measured' ? undefined : (measured ?? unmeasured),
    });
    builder.clock.markWork(builder.clock.now);
    if (call) this.conclude(call, output);
    if (call && AGENT_TOOL.test(call.name))
      this.readAgentAnswer(call, raw.via(OUTPUT.withoutHeader).via(CONTENT.text).via(AS_JSON));
  }

  /** Returns false for a report that belongs to no call. */
  report(record: Node, report: Node, type: string): boolean {
    const { builder } = this;
    const id = report.first('call_id', 'event_id', 'id').string ?? '';
    const known = builder.findCall(id);
    if (known) known.alsoAt(record.ref());
    const call = known ?? this.nest(record, report, type, id);
    if (!call) return false;

    const verdict = judgeReport(report);
    if (!call.resultRef) this.reported.set(call, verdict);
    else if (!known || verdict.status === 'denied' || !isFailure(call.status)) this.judge(call, verdict);
    if (verdict.status !== 'denied') this.time(call, record, report, verdict);
    this.subAgents.read(call, report);
    return true;
  }

  endTurn(): void {
    this.script = null;
    this.reported.clear();
    this.waitsFor.clear();
  }

  private readAgentAnswer(call: Call, answer: Node): void {
    // A spawn that worked answers with JSON, and one that was turned down with unmarked prose.
    if (call.name === 'spawn_agent' && answer.string && call.status === 'ok') this.builder.setStatus(call, 'error');
    // The wait worked: the agents only need longer.
    if (answer.at('timed_out').value === true) amend(call, { badge: 'timed out' });
    this.subAgents.read(call, answer);
  }

  private readArguments(call: Call, input: Node): void {
    const args = decodeJson(input.value);
    if (typeof args === 'string') return noteArguments(this.builder, call, args);
    this.builder.saw.argumentTexts.add(null);
    if (call.name === 'write_stdin') {
      const name = `session ID ${asString(valueAt(args, 'session_id'))}`;
      this.waitsFor.set(call, name);
      amend(call, { headline: stdinHeadline(args, this.running.get(name)) });
    } else if (call.name === 'wait') this.waitsFor.set(call, `cell ID ${asString(valueAt(args, 'cell_id'))}`);
    else if (AGENT_TOOL.test(call.name)) amend(call, { headline: this.subAgents.addressees(args) });
  }

  private conclude(call: Call, output: Output): void {
    const reported = this.reported.get(call);
    const awaited = this.waitsFor.get(call);
    this.reported.delete(call);
    this.waitsFor.delete(call);
    const knowsMore = reported && (output.runningAs || (isFailure(reported.status) && output.status !== 'denied'));
    this.judge(call, knowsMore ? { badge: output.runningAs ? undefined : output.badge, ...reported } : output);

    if (awaited && output.runningAs) this.builder.setStatus(call, 'ok');
    // A copy, since a slice would keep the whole output in memory.
    else if (output.runningAs) this.running.set(structuredClone(output.runningAs), call);
    else if (call === this.script) this.script = null;
    else if (awaited && output.hasHeader) {
      const starter = this.running.get(awaited);
      this.running.delete(awaited);
      if (starter?.status === 'unknown') this.judge(starter, output);
      if (starter === this.script) this.script = null;
    }
  }

  private judge(call: Call, { status, badge }: Verdict): void {
    if (status === 'unknown' && call.status !== 'unknown') return;
    this.builder.setStatus(call, status);
    if (badge || call.extra?.badge) amend(call, { badge });
  }

  private time(call: Call, record: Node, report: Node, { durationMs }: Verdict): void {
    const { clock } = this.builder;
    const span = spanOf(record);
    const measured = durationMs ?? span?.durationMs;
    if (measured === undefined) return;
    // Counted back from the end, because the call may have waited for approval first.
    const start = span?.at ?? (clock.now === null ? null : clock.now - measured);
    const at = start === null ? call.at : Math.max(start, (call.extra?.uncounted ? call.parent?.at : call.at) ?? start);
    clock.time(call, { at, durationMs: measured, basis: 'measured', ref: report.at('duration').ref() });
  }

  /** A script's tools have ids of their own, so only their place between its call and its result ties them to it. */
  private nest(record: Node, report: Node, type: string, id: string): Call | null {
    const { builder, script } = this;
    if (!script || report.at('source').value === 'user_shell') return null;
    const { name, input, output, changes } = activityOf(report, type);
    builder.host = script;
    const call = builder.call(record, { id: null, name, input, round: null, extra: { uncounted: true } });
    builder.host = null;
    call.callId = id || null;
    if (changes) recordChanges(call, changes);
    const { status } = judgeReport(report);
    if (isFailure(status)) {
      const verdict: Verdict = { status: 'error', badge: 'a tool in it failed' };
      if (script.resultRef) this.judge(script, verdict);
      else this.reported.set(script, verdict);
    }
    return builder.finish(call, record, { status, output, durationMs: null });
  }
}
