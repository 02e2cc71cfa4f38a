// mini-swe-agent's messages. Without native calls, an answer holds one fenced command, and the user's turn its result.
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Call } from '../../model/events';
import { runAtOnce } from '../../slices';
import { decoders, withArgs } from '../../source/decoders';
import { documentOf } from '../../source/document';
import { asString, type Node } from '../../source/node';
import { Choice } from '../dialects/openai-chat/choice';
import { readOpenAiUsage, readPrompt } from '../dialects/openai-common';
import { responsesDialect } from '../dialects/openai-responses';
import type { RecordReader } from '../format';
import { endCall, failedExit, TIMED_OUT } from '../shared/call-ends';
import { AS_TEXT } from '../shared/text-calls';
import { readExit } from './exit';

const COMMAND = /```(?:mswea_bash_command|bash)[ \t]*\n([^]*?)\n```|<mswea_bash_command>([^]*?)<\/mswea_bash_command>/g;
const TIMEOUT = /^The last command <command>[^]*<\/command> timed out/;
const RETURN_CODE = /^(?:<returncode>|\{\s*"returncode": )(-?\d+)/m;

function commandsIn(text: unknown): RegExpExecArray[] {
  return [...asString(text).matchAll(COMMAND)];
}

const AS = decoders('mini-swe-agent', {
  command: (text: unknown) => ({
    command: commandsIn(text)
      .map(([, fenced, tagged]) => fenced ?? tagged)[0]
      ?.trim(),
  }),
});

/** Cache control turns a text into a list of one part. */
function textOf(content: Node): Node {
  return content.items().length === 1 && content.at(0, 'text').string ? content.at(0, 'text') : content;
}

export class MiniMessages implements RecordReader {
  private written: Call | null = null;

  constructor(
    private readonly builder: Builder,
    private readonly model: string | undefined,
  ) {}

  record(message: Node): void {
    const { builder, written } = this;
    if (!message.exists) return;
    const [role, extra, content] = [
      message.at('role').string,
      message.at('extra'),
      textOf(message.first('content', 'output')),
    ];
    const code = extra.at('returncode').number ?? RETURN_CODE.exec(content.string ?? '')?.[1];
    const end = {
      status: 'ok',
      output: content,
      ...(TIMEOUT.test(content.string ?? '') ? TIMED_OUT : failedExit(code)),
    } as const;
    const id = message.first('call_id', 'tool_call_id');
    builder.clock.now = epochMs(extra.at('timestamp').value ?? message.at('timestamp').value);
    this.written = null;
    if (role === 'assistant' || message.at('object').value === 'response') this.readAnswer(message, content);
    else if (role === 'exit') {
      // The submitting call has no result of its own.
      const last = builder.current?.calls.at(-1);
      if (last?.status === 'pending' && extra.at('exit_status').value === 'Submitted')
        endCall(builder, last, message, end);
      else builder.note(message, 'Exit', content);
      readExit(builder, extra.at('exit_status'), content);
      builder.turn.resultsNotRecorded();
    } else if (id.exists) endCall(builder, id, message, end);
    else if (written && role === 'user') endCall(builder, written, message, end);
    else if (role === undefined) builder.unknown(message, oneLine(message.at('type').string ?? 'Record', 60));
    else builder.turn.movedOn(readPrompt(builder, message, 'info'));
  }

  private readAnswer(message: Node, content: Node): void {
    const { builder } = this;
    const response = message.at('extra', 'response');
    if (message.at('object').value === 'response') {
      runAtOnce(responsesDialect.open(builder).response(documentOf(message)));
      builder.turn.resultsDue(builder.current?.calls ?? []);
    } else {
      const round = builder.round(message, { model: response.at('model').string ?? this.model });
      builder.turn.movedOn(round);
      readOpenAiUsage(builder, round, response.at('usage'));
      // The harness runs nothing of an answer that has several commands.
      const [command, ...others] = message.at('tool_calls', 0).exists ? [] : commandsIn(content.value);
      if (command && others.length === 0) this.readWritten(message, content, command);
      else {
        const choice = new Choice(builder, 'history');
        choice.read(message);
        choice.end(true);
      }
    }
    if (builder.current) builder.setUsage(builder.current, { costUsd: message.at('extra', 'cost').number });
    builder.turn.working();
  }

  private readWritten(message: Node, content: Node, { 0: block, index, input }: RegExpExecArray): void {
    const { builder } = this;
    const showProse = (start: number, end: number): void => {
      if (input.slice(start, end).trim()) builder.text(content, content.via(withArgs(AS_TEXT.between, start, end)));
    };
    const reasoning = message.at('reasoning_content');
    if (reasoning.string) builder.reasoning(reasoning, reasoning);
    showProse(0, index);
    this.written = builder.call(content, { id: null, name: 'bash', input: content.via(AS.command) });
    showProse(index + block.length, input.length);
  }
}
