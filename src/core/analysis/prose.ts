// Which texts are laid out as prose, in the inspector, in exports and for a search.
import { type Call, type Entry, statusOf } from '../model/events';
import { isFailure, type MarkerType } from '../model/values';
import { startsAgent } from './tool-names';

const PROSE_MARKERS = new Set<MarkerType | undefined>(['system', 'notification', 'info', 'compaction', 'refusal']);

export function hasProseBody({ kind, extra }: Entry): boolean {
  return kind === 'marker' ? PROSE_MARKERS.has(extra?.marker) : kind !== 'result' && kind !== 'note';
}

export function delegates(call: Call): boolean {
  return Boolean(call.subAgent) || startsAgent(call.name);
}

/** Whether a call's result is what a sub-agent wrote. Some tools answer with JSON that only names the agent. */
export function isReport(call: Call, result: string): boolean {
  return result !== '' && delegates(call) && !isFailure(statusOf(call)) && !/^\s*[[{]\s*["{[]/.test(result);
}
