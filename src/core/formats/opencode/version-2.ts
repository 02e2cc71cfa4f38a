// The messages of OpenCode 2, which are told apart by `type` and hold their content themselves.
import * as z from 'zod';
import { oneLine } from '../../display/text';
import { sentenceCase } from '../../display/words';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import { isImage } from '../../model/content';
import { decoders } from '../../source/decoders';
import { type Node, numberOf, valueAt } from '../../source/node';
import { endInFailure } from '../shared/failure';
import { validateOrShow } from '../shared/validate';
import { readEnding, reasonOf } from './endings';
import { readTool } from './tools';
import { spendOf } from './usage';

const AS = decoders('opencode.2', { promptBlocks, shellText });

const userSchema = z.object({ text: z.string() });
const assistantSchema = z.object({ content: z.array(z.unknown()) });
const toolSchema = z.object({ id: z.string(), name: z.string(), state: z.object({ status: z.string() }) });

function promptBlocks(message: unknown): unknown[] {
  const files = valueAt(message, 'files');
  const blocks = (Array.isArray(files) ? files : []).map((file) => ({
    mimeType: valueAt(file, 'mime'),
    data: valueAt(file, 'data'),
  }));
  return [{ type: 'text', text: valueAt(message, 'text') }, ...blocks.filter(isImage)];
}

function shellText(message: unknown): string {
  const exit = numberOf(valueAt(message, 'exit'));
  const ending = valueAt(message, 'status') === 'timeout' ? 'Timed out' : exit && `Exit code ${exit}`;
  const parts = [valueAt(message, 'command'), valueAt(message, 'output', 'output'), ending];
  return parts.filter((part): part is string => typeof part === 'string' && part !== '').join('\n');
}

function readContent(builder: Builder, block: Node): void {
  const [type, text] = [block.at('type').string, block.at('text')];
  if (type === 'text' && text.string) builder.text(block, text);
  else if (type === 'reasoning')
    builder.reasoning(block, text.string ? text : null, text.string ? undefined : { sealed: 'hidden' });
  else if (type === 'tool') {
    const name = validateOrShow(builder, block, toolSchema, 'tool call')?.name;
    const start = block.at('time', block.at('time', 'ran').exists ? 'ran' : 'created');
    if (name !== undefined) readTool(builder, block, block.at('id'), name, [start, block.at('time', 'completed')]);
  } else builder.unknown(block, oneLine(type ?? 'Block without a type', 60));
}

function readAssistant(builder: Builder, message: Node): void {
  if (!validateOrShow(builder, message, assistantSchema, 'assistant message')) return;
  const { clock } = builder;
  const round = builder.round(message, { model: message.at('model', 'id').string });
  builder.turn.movedOn(round);
  for (const block of message.at('content').items()) readContent(builder, block);
  builder.setUsage(round, spendOf(builder, message, true));

  const [streamedAt = null, completedAt = null] = ['streamed', 'completed'].map((key) =>
    epochMs(message.at('time', key).value),
  );
  const end = streamedAt ?? round.calls[0]?.at ?? completedAt;
  if (round.at !== null && end !== null) clock.time(round, { durationMs: end - round.at, basis: 'elapsed' });
  clock.markWork((clock.now = completedAt));
  readEnding(builder, round, message.at('finish'), message.at('error'), completedAt !== null);
  const retry = message.at('retry');
  if (!retry.exists) return;
  builder.marker(retry, 'error', 'API error, trying again', reasonOf(retry.at('error')));
  builder.turn.working();
}

function readCompaction(builder: Builder, message: Node): void {
  const status = message.at('status').value;
  builder.addUsage(spendOf(builder, message, true));
  if (status === 'failed') builder.marker(message, 'error', 'Compaction failed', reasonOf(message.at('error')));
  else if (status === 'running') builder.note(message, 'Compaction under way');
  else {
    const isAutomatic = message.at('reason').value === 'auto';
    const label = `Context compacted${isAutomatic ? ' automatically' : ''}`;
    const marker = builder.marker(message, 'compaction', label, message.at('summary'));
    builder.turn.compacted(marker);
    builder.saw.compaction(message.at('type'), marker, isAutomatic);
  }
}

/** The end of a turn. A failure or an abort that its last response told of is not shown again. */
function readIdle(builder: Builder, message: Node): void {
  const [outcome, error] = [message.at('outcome').value, message.at('error')];
  const ending = outcome === 'failed' || outcome === 'interrupted' ? outcome : 'completed';
  builder.clock.markWork(builder.clock.now);
  if (ending === 'completed' || ending === builder.thread.status) builder.note(message, 'End of the turn');
  else if (ending === 'failed') endInFailure(builder, 'turn', message, 'The turn failed', reasonOf(error));
  else builder.marker(message, 'interruption', 'Interrupted');
  builder.turn.ended(ending);
}

export function readTypedMessage(builder: Builder, message: Node, type: string): void {
  const text = message.at('text');
  if (type === 'assistant') readAssistant(builder, message);
  else if (type === 'user') {
    if (!validateOrShow(builder, message, userSchema, 'user message')) return;
    builder.turn.personSpoke(
      builder.user(message, message.at('files', 0).exists ? message.via(AS.promptBlocks) : text),
    );
  } else if (type === 'compaction') readCompaction(builder, message);
  else if (type === 'idle') readIdle(builder, message);
  else if (type === 'shell') builder.marker(message, 'command', 'Shell command', message.via(AS.shellText));
  else if (type === 'system') builder.marker(message, 'system', 'System message', text);
  else if (type === 'synthetic') builder.marker(message, 'notification', 'Injected message', text);
  else if (type === 'model-switched' && builder.current) {
    builder.marker(
      message,
      'model-change',
      `Model changed to ${oneLine(message.at('model', 'id').string ?? 'another', 60)}`,
    );
  } else if (type === 'skill') builder.note(message, 'Skill', text);
  else builder.unknown(message, sentenceCase(type));
}
