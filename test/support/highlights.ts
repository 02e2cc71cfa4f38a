// Synthetic runs for the tests of highlights.
import type { HighlightKind } from '../../src/core/highlights/highlight';
import type { Inspection } from '../../src/core/views/inspection';
import { highlightsOf, type Overview, overviewOf } from '../../src/core/views/overview';
import { conversation, type Step } from './runs';
import { read } from './traces';

export const runs = (command: string, output = ''): Step => ({ input: { command }, output });
export const fails = (step: Step | string): Step => ({
  ...(typeof step === 'string' ? runs(step) : step),
  isError: true,
});
export const edits = (path: string): Step => ({
  name: 'Edit',
  input: { file_path: path, old_string: 'a', new_string: 'b' },
});

export function overviewAfter(...steps: Step[]): Promise<Overview> {
  return overviewOf(read(conversation(...steps)).inspection);
}

/** The texts of one kind, in their order. */
export async function said(kind: HighlightKind, run: Step[] | Inspection): Promise<string[]> {
  const found = await highlightsOf(Array.isArray(run) ? read(conversation(...run)).inspection : run);
  return found.filter((highlight) => highlight.kind === kind).map(({ text }) => text);
}
