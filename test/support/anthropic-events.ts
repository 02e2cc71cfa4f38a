// Builds the events of an Anthropic stream.
export type Frame = Record<string, unknown>;

export const start = (message: Frame = {}): Frame => ({
  type: 'message_start',
  message: { type: 'message', role: 'assistant', model: 'claude-test', content: [], stop_reason: null, ...message },
});
export const open = (index: number, block: Frame): Frame => ({
  type: 'content_block_start',
  index,
  content_block: block,
});
export const delta = (index: number, change: Frame): Frame => ({ type: 'content_block_delta', index, delta: change });
export const close = (index: number): Frame => ({ type: 'content_block_stop', index });
export const stopReason = (reason: string | null, usage?: Frame): Frame => ({
  type: 'message_delta',
  delta: { stop_reason: reason },
  usage,
});
export const STOP: Frame = { type: 'message_stop' };
export const ERROR: Frame = { type: 'error', error: { type: 'overloaded_error', message: 'Busy' } };

export const say = (index: number, text: string): Frame => delta(index, { type: 'text_delta', text });
export const argue = (index: number, json: string): Frame =>
  delta(index, { type: 'input_json_delta', partial_json: json });
export const openText = (index: number): Frame => open(index, { type: 'text', text: '' });
export const openCall = (index: number, id: string, more: Frame = {}): Frame =>
  open(index, { type: 'tool_use', id, name: 'lookup', input: {}, ...more });

export function textBlock(index: number, pieces: readonly string[]): Frame[] {
  return [openText(index), ...pieces.map((piece) => say(index, piece)), close(index)];
}

export function thinkingBlock(index: number, pieces: readonly string[]): Frame[] {
  const deltas = pieces.map((thinking) => delta(index, { type: 'thinking_delta', thinking }));
  const signature = delta(index, { type: 'signature_delta', signature: 'c2ln' });
  return [open(index, { type: 'thinking', thinking: '' }), ...deltas, signature, close(index)];
}

export function callBlock(index: number, id: string, pieces: readonly string[]): Frame[] {
  return [openCall(index, id), ...pieces.map((piece) => argue(index, piece)), close(index)];
}

export function response(blocks: readonly Frame[], reason = 'end_turn'): Frame[] {
  return [start(), ...blocks, stopReason(reason), STOP];
}

export function sse(frames: readonly Frame[]): string {
  return frames.map((frame) => `event: ${String(frame.type)}\ndata: ${JSON.stringify(frame)}\n\n`).join('');
}
