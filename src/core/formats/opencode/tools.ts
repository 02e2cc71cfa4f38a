// A tool part holds both the call and its result, in either generation of the format.
import { tailOf } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import { amend } from '../../model/events';
import { isImage } from '../../model/content';
import { type FileChange, recordChanges } from '../../model/file-changes';
import { decoders } from '../../source/decoders';
import { type Node, stringAt, valueAt } from '../../source/node';
import { ABORTED, addScriptedCall, type CallEnd, endCall, failedExit, KILLED, TIMED_OUT } from '../shared/call-ends';

const AS = decoders('opencode.tools', { resultBlocks, changesOf });

const REFUSAL = /^(?:Error: )?The user (?:rejected permission|dismissed this|declined this|has specified a rule)/;
const TIMEOUT = /_metadata>\n(?:bash|shell) tool terminated command after exceeding timeout/;

function listAt(state: unknown, key: string): unknown[] {
  const list = valueAt(state, key);
  return Array.isArray(list) ? list : [];
}

/** The error, the text and the images of a result. */
function resultBlocks(state: unknown): unknown[] {
  const texts = [valueAt(state, 'error', 'message'), valueAt(state, 'output')].filter((text) => text !== undefined);
  const content = listAt(state, 'content').map((block) => {
    const image = { url: valueAt(block, 'uri') };
    return isImage(image) ? image : block;
  });
  return [
    ...texts.map((text) => ({ type: 'text', text })),
    ...content,
    ...listAt(state, 'attachments').filter(isImage),
  ];
}

/** An edit may report both sides of its file, and a write says whether there was one. */
function changesOf(metadata: unknown): FileChange[] {
  const [file, before, after] = ['file', 'before', 'after'].map((key) => stringAt(metadata, 'filediff', key));
  const kind = valueAt(metadata, 'exists') === false ? 'add' : 'update';
  return [{ kind, path: file ?? stringAt(metadata, 'filepath') ?? '', before, after }];
}

function endOf(name: string, state: Node, metadata: Node): CallEnd {
  const error = state.at('error');
  if (state.at('status').value === 'error') {
    const [type, message] = [error.at('type').value, error.string ?? error.at('message').string ?? ''];
    if (type === 'permission.rejected' || REFUSAL.test(message)) return { status: 'denied' };
    return type === 'aborted' || message === 'Tool execution aborted' ? ABORTED : { status: 'error' };
  }
  // OpenCode marks all of these failures as completed.
  const ending = metadata.at('exit').number === undefined ? tailOf(state.at('output').string ?? '', 500) : '';
  if (metadata.at('timeout').value === true || TIMEOUT.test(ending)) return TIMED_OUT;
  if (ending.includes('_metadata>\nUser aborted the command')) return ABORTED;
  if (metadata.at('signal').string) return KILLED;
  const hasFailed = name === 'invalid' || metadata.at('error').value === true;
  return failedExit(metadata.at('exit').number) ?? { status: hasFailed ? 'error' : 'ok' };
}

export function readTool(builder: Builder, part: Node, id: Node, name: string, times: [start: Node, end: Node]): void {
  const { clock, trace } = builder;
  const state = part.at('state');
  const status = state.at('status').value;
  // `opencode run` of version 2 wraps the tool's metadata in its own.
  const metadata = state.at('metadata', 'metadata').exists ? state.at('metadata', 'metadata') : state.at('metadata');
  const start = (clock.now = epochMs(times[0].value));
  const extra = part.at('executed').value === true ? { hosted: true } : undefined;
  const call = builder.call(part, { id, name, input: state.at('input'), extra });
  if (name === 'task' ? metadata.at('sessionId').exists : name === 'subagent' && metadata.at('sessionID').exists) {
    amend(call, { badge: 'sub-agent not in this export' });
    builder.lacksLogOf(call);
    trace.usageNotes.add('A sub-agent is a session of its own, so its spend is not in this export.');
  }
  for (const entry of metadata.at('toolCalls').items()) {
    const stage = entry.at('status').value;
    const end: CallEnd | null = stage === 'running' ? null : { status: stage === 'error' ? 'error' : 'ok' };
    addScriptedCall(builder, call, entry, entry.at('tool').string ?? 'Tool without a name', entry.at('input'), end);
  }
  if (status !== 'completed' && status !== 'error') return;

  const end = (clock.now = epochMs(times[1].value));
  const text = state.at(status === 'error' ? 'error' : 'output');
  endCall(builder, call, state, {
    ...endOf(name, state, metadata),
    output: text.string === undefined || state.at('attachments', 0).exists ? state.via(AS.resultBlocks) : text,
    durationMs: start === null || end === null ? null : end - start,
    basis: 'elapsed',
  });
  clock.markWork(end);
  if (metadata.at('filediff').exists || metadata.at('exists').value === false)
    recordChanges(call, metadata.refVia(AS.changesOf));
}
