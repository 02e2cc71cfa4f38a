// Next and previous finding, in the inspector and in the source.
import * as vscode from 'vscode';
import { formatCount } from '../../core/display/units';
import { command } from '../contributions';
import { asLabel } from '../display/escape';
import { placeIn } from '../navigation/ranges';
import { locate, reveal } from '../navigation/reveal';
import { targetOf } from '../navigation/selection';
import { type Direction, type FindingSequence, indexFrom, type FilePosition } from '../navigation/step';
import type { Services } from '../services';
import type { TraceHandle } from '../traces/trace-handle';
import { pathOf } from '../traces/uris';

const STATUS_MS = 8000;

async function sequenceOf(trace: TraceHandle): Promise<FindingSequence> {
  const pageAt = (offset: number) => trace.query('findings', { offset, limit: 1, order: 'file' });
  return {
    total: (await pageAt(0)).total,
    paths: await trace.call('paths', null),
    at: async (index) => (await pageAt(index)).findings[0],
  };
}

/** Where the user is, and the finding there if the last step or click led to one. */
async function startOf(
  { selection, sources }: Services,
  trace: TraceHandle,
): Promise<{ from: FilePosition; findingKey?: string }> {
  const { id = null, location, findingKey } = (await selection.settled(trace)) ?? {};
  const editor = vscode.window.activeTextEditor;
  if (editor && sources.traceOf(editor.document.uri) === trace) {
    const from = placeIn(editor.document.uri, editor.selection.start);
    const stayed = from.line === location?.line && from.column === location.column;
    return { from, findingKey: stayed ? findingKey : undefined };
  }
  const from = location ?? (await locate(trace, id))?.location;
  return { from: from ?? { path: pathOf(trace.uri), line: 1, column: 1 }, findingKey };
}

async function step(services: Services, direction: Direction): Promise<void> {
  const trace = services.active.require();
  await trace.loaded();
  const findings = await sequenceOf(trace);
  if (findings.total === 0) return void vscode.window.setStatusBarMessage('This trace has no findings.', STATUS_MS);
  const { from, findingKey } = await startOf(services, trace);
  const index = await indexFrom(findings, from, direction, findingKey);
  const finding = await findings.at(index);
  if (!finding) return;
  await reveal(services, trace, targetOf(finding), { in: 'current' });
  const position = `Finding ${formatCount(index + 1)} of ${formatCount(findings.total)}`;
  vscode.window.setStatusBarMessage(`${position}: ${asLabel(finding.message, 100)}`, STATUS_MS);
}

export function stepFindings(services: Services): vscode.Disposable[] {
  return [command('nextFinding', () => step(services, 1)), command('previousFinding', () => step(services, -1))];
}
