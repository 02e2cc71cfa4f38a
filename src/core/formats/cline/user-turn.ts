// A user message holds the results of calls, the person's words in tags, and what Cline adds of its own.
import { headOf, tailOf } from '../../display/text';
import type { Builder } from '../../model/builder';
import { isImage } from '../../model/content';
import type { Call } from '../../model/events';
import { decoders, withArgs } from '../../source/decoders';
import { asString, type Node, valueAt } from '../../source/node';
import { type CallEnd, endCall, failedExit } from '../shared/call-ends';
import { AS_TEXT } from '../shared/text-calls';

const AS = decoders('cline', {
  blocksBetween: (content: unknown, from: number, to: number) =>
    Array.isArray(content) ? content.slice(from, to) : content,
});

const RESULT_END = '] Result:';
const SPEECH = /<(task|feedback|answer|user_message|user_input)\b[^>\n]{0,100}>/;
/** A result in which Cline passes on what the person said, as opposed to a file that holds such tags. */
const RELAYED = /^(?:<(?:answer|user_message|feedback)>|The user (?:has provided|denied|approved|provided))/;

function textOf(block: Node | undefined): Node | undefined {
  return block?.string === undefined ? block?.at('text') : block;
}

/** The tool and the length of a heading such as "[read_file for 'a.txt'] Result:". */
function headingIn(text = ''): { tool: string; length: number } | null {
  const tool = /^\[([a-z_]+)[ \]]/.exec(text)?.[1];
  const end = tool ? text.indexOf(RESULT_END) : -1;
  return tool && end >= 0 ? { tool, length: end + RESULT_END.length } : null;
}

function endOf(call: Call | undefined, output: unknown, isError: boolean): CallEnd {
  const first: unknown = Array.isArray(output) ? output[0] : output;
  const text = asString(valueAt(first, 'text') ?? first);
  const opening = headOf(text.slice(headingIn(text)?.length), 400).trimStart();
  if (/^(?:The user denied this operation|\{"status":"denied")/.test(opening)) return { status: 'denied' };
  const code = /^Command (?:failed with exit code |executed in terminal[^]*?Exit code: )(\d+)/.exec(opening)?.[1];
  const hasFailed =
    isError ||
    /^(?:The tool execution failed|\{"status":"error")/.test(opening) ||
    (Array.isArray(output)
      ? output.some((each) => valueAt(each, 'success') === false)
      : tailOf(text, 20).endsWith('"success":false}'));
  return (call?.name === 'execute_command' ? failedExit(code) : null) ?? { status: hasFailed ? 'error' : 'ok' };
}

/** Shows what the person said inside a text. Returns whether that was all of it. */
function readSpeech(builder: Builder, text: Node): boolean {
  const whole = text.string ?? '';
  const match = SPEECH.exec(whole);
  const closing = `</${match?.[1]}>`;
  const end = match ? whole.lastIndexOf(closing) : -1;
  if (!match || end < match.index) return false;
  builder.user(text, text.via(withArgs(AS_TEXT.between, match.index + match[0].length, end)));
  return !whole.slice(0, match.index).trim() && !whole.slice(end + closing.length).trim();
}

function readRelayed(builder: Builder, text: Node | undefined): void {
  const opening = text?.string?.slice(headingIn(text.string)?.length).trimStart();
  if (text && RELAYED.test(opening ?? '')) readSpeech(builder, text);
}

/** Its text follows the heading, or fills the blocks up to the next heading. Returns how many blocks it took. */
function readHeadedResult(
  builder: Builder,
  content: Node,
  blocks: Node[],
  index: number,
  text: Node,
  heading: { tool: string; length: number },
): number {
  const whole = text.string ?? '';
  const isInline = whole.slice(heading.length).trim() !== '';
  let next = index + 1;
  for (; !isInline && next < blocks.length; next++) {
    const following = textOf(blocks[next])?.string;
    if (headingIn(following) || following?.startsWith('<environment_details>')) break;
  }
  const output = isInline
    ? text.via(withArgs(AS_TEXT.between, heading.length, whole.length))
    : content.via(withArgs(AS.blocksBetween, index + 1, next));
  const waiting = builder.current?.calls.filter(({ resultRef }) => !resultRef) ?? [];
  // The heading may name a tool by what it does, such as an MCP tool by `use_mcp_tool`.
  const call = waiting.find(({ name }) => name === heading.tool) ?? waiting[0];
  if (call) endCall(builder, call, text, { ...endOf(call, output.value, false), output });
  else builder.note(text, 'Result of a call that is not in the history', output);
  for (const block of blocks.slice(index, next)) readRelayed(builder, textOf(block));
  return next - index;
}

export function readUserTurn(builder: Builder, content: Node, blocks: Node[], isSdk: boolean): void {
  builder.turn.working();
  for (let index = 0, block; (block = blocks[index]); index++) {
    const text = textOf(block);
    const heading = isSdk ? null : headingIn(text?.string);
    if (block.at('type').value === 'tool_result') {
      const [id, output] = [block.at('tool_use_id'), block.at('content')];
      endCall(builder, id, block, {
        ...endOf(builder.findCall(id.string), output.value, block.at('is_error').value === true),
        output,
      });
      for (const part of output.string === undefined ? output.items() : [output]) readRelayed(builder, textOf(part));
    } else if (text && heading) index += readHeadedResult(builder, content, blocks, index, text, heading) - 1;
    else if (isImage(block.value)) builder.user(block, block);
    else if (block.at('type').value === 'file') builder.note(block, 'Attached file', block.at('content'));
    else if (text?.string === undefined) builder.unknown(block, 'Unknown block');
    else if (isSdk && !text.string.startsWith('<user_input')) builder.user(block, text);
    else {
      if (text.string.startsWith('[TASK RESUMPTION]')) builder.turn.callsDropped();
      const isOwn = /^\s*(?:<environment_details>|# |\[ERROR\])/.test(text.string);
      if (isOwn || !readSpeech(builder, text)) builder.note(block, 'Injected context', text);
    }
  }
}
