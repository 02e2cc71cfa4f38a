import type { PartKind } from './items';

export const EVENT_PREFIX = 'response.';

/** What a delta adds to. */
export type Target = PartKind | 'input';

export interface TextEvent {
  target: Target;
  /** The field of its `done` event that holds the whole text. */
  field: string;
  /** The item that it belongs in. */
  itemType: string;
}

/** The events that come as `response.<name>.delta` and `response.<name>.done`. */
export const TEXT_EVENTS: ReadonlyMap<string, TextEvent> = new Map([
  ['output_text', { target: 'text', field: 'text', itemType: 'message' }],
  ['refusal', { target: 'refusal', field: 'refusal', itemType: 'message' }],
  ['reasoning_summary_text', { target: 'summary', field: 'text', itemType: 'reasoning' }],
  ['reasoning_text', { target: 'reasoning', field: 'text', itemType: 'reasoning' }],
  ['reasoning', { target: 'reasoning', field: 'text', itemType: 'reasoning' }],
  ['function_call_arguments', { target: 'input', field: 'arguments', itemType: 'function_call' }],
  ['custom_tool_call_input', { target: 'input', field: 'input', itemType: 'custom_tool_call' }],
  ['mcp_call_arguments', { target: 'input', field: 'arguments', itemType: 'mcp_call' }],
  ['code_interpreter_call_code', { target: 'input', field: 'code', itemType: 'code_interpreter_call' }],
  ['apply_patch_call_operation_diff', { target: 'input', field: 'diff', itemType: 'apply_patch_call' }],
  ['shell_call_command', { target: 'input', field: 'command', itemType: 'shell_call' }],
]);

/** On a WebSocket, a request is an event too. */
export const REQUEST_EVENT = 'response.create';

export const STEERING_EVENT = /^response\.(?:steer|inject)(?:\.[a-z]+)?$/;

export const OPENING_EVENTS: ReadonlySet<string> = new Set(['created', 'queued', 'in_progress']);
export const CLOSING_EVENTS: ReadonlySet<string> = new Set(['completed', 'incomplete', 'failed', 'cancelled']);

/** Events that tell nothing that the item won't: its progress, an empty part, a citation. */
export const PROGRESS_EVENT =
  /\.(?:in_progress|searching|generating|interpreting|completed|failed|partial_image|compacting)$|^shell_call_output_content\.|^(?:content_part|reasoning_summary_part|output_text\.annotation|shell_call_command)\.added$/;
