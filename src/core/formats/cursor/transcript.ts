import { basename, join } from 'node:path';
import * as z from 'zod';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { withArgs } from '../../source/decoders';
import { isObject, type Node, valueAt } from '../../source/node';
import type { Format } from '../format';
import { endInFailure } from '../shared/failure';
import { AS_TEXT } from '../shared/text-calls';
import { validateOrShow } from '../shared/validate';

const [OPENING, CLOSING] = ['<user_query>', '</user_query>'];
const callSchema = z.object({ name: z.string() });

function readPrompt(builder: Builder, block: Node): void {
  const text = block.at('text');
  const whole = text.string ?? '';
  const [start, end] = [whole.indexOf(OPENING), whole.lastIndexOf(CLOSING)];
  if (start < 0 || end < start) {
    builder.user(block, text.exists ? text : block);
    return;
  }
  builder.user(block, text.via(withArgs(AS_TEXT.between, start + OPENING.length, end)));
  if (whole.trim().length > end + CLOSING.length - start) builder.note(text, 'Prompt, as sent to the model', text);
}

function readBlock(builder: Builder, block: Node): void {
  const type = block.at('type').string;
  if (type === 'text') builder.text(block, block.at('text'));
  else if (type === 'thinking') builder.reasoning(block, block.at('thinking'));
  else if (type === 'tool_use') {
    const name = validateOrShow(builder, block, callSchema, 'tool call')?.name;
    if (name !== undefined)
      builder.call(block, { id: block.at('id'), name, input: block.at('input'), expectsResult: false });
  } else builder.unknown(block, oneLine(type ?? 'Block without a type', 60));
}

function readRecord(builder: Builder, record: Node): void {
  const [role, status] = [record.at('role').value, record.at('status').value];
  const blocks = record.at('message', 'content').items();
  if (role === 'user') {
    for (const block of blocks) readPrompt(builder, block);
    builder.turn.working();
  } else if (role === 'assistant') {
    const round = builder.round(record);
    for (const block of blocks) readBlock(builder, block);
    builder.turn.responded(round.calls.length === 0);
  } else if (record.at('type').value !== 'turn_ended') builder.unknown(record, 'Unknown record');
  else if (status === 'error') endInFailure(builder, 'turn', record, 'The turn failed', record.at('error'));
  else {
    builder.note(record, 'End of the turn');
    builder.turn.ended(status === 'aborted' ? 'interrupted' : 'completed');
  }
}

function isTranscriptLine(record: unknown): boolean {
  if (!isObject(record) || Object.keys(record).length !== 2 || (record.role !== 'user' && record.role !== 'assistant'))
    return false;
  return Array.isArray(valueAt(record.message, 'content')) && valueAt(record.message, 'role') === undefined;
}

function folderNameOf(project: string): string {
  return project
    .split(/[^A-Za-z0-9]+/)
    .filter(Boolean)
    .join('-')
    .toLowerCase();
}

/** Cursor's agent transcripts, which have no results, times or usage. */
export const cursor: Format = {
  id: 'cursor',
  label: 'Cursor transcript',
  traits: { cacheAccounting: 'unknown' },
  recognise: ({ records }) => records.some(isTranscriptLine),
  readRecords: ({ builder }) => ({ record: (record) => readRecord(builder, record) }),
  discovery: {
    folders: ({ home }) => [
      {
        root: join(home, '.cursor', 'projects'),
        logs: /^[^/]+\/agent-transcripts\/(?:[^/]+\/)?[^/]+\.jsonl$/,
        depth: 3,
        isByProject: true,
      },
    ],
    projectOf: (folder, openProjects) =>
      openProjects.find((path) => folderNameOf(path) === basename(folder).toLowerCase()),
  },
};
