import * as vscode from 'vscode';
import * as z from 'zod';
import type { Both, Side } from '../../core';
import { filesAmong } from '../catalog/nodes';
import { pickTrace } from '../catalog/pick-trace';
import { command } from '../contributions';
import type { Services } from '../services';
import { nameOf } from '../traces/uris';
import { ComparisonPanel, type RunAddress } from './panel';
import { wholeTexts } from './whole-texts';

const VIEW_TYPE = 'agentTrace.comparison';
const traceIds = z.object({ a: z.string(), b: z.string() }).partial();
const savedRuns = z.object({ a: z.string(), b: z.string(), traceIds: traceIds.optional() });

/** A menu passes the item that was clicked and then the whole selection; a script may pass two files. */
function chosenFiles(clicked: unknown, second: unknown): vscode.Uri[] {
  return filesAmong(Array.isArray(second) && second.length > 0 ? second : [clicked, second]);
}

export function showComparison(services: Services, runs: Both<RunAddress>): void {
  const panel = vscode.window.createWebviewPanel(VIEW_TYPE, 'Comparison', vscode.ViewColumn.Active, {
    // People go back and forth between the comparison and its runs.
    retainContextWhenHidden: true,
    enableFindWidget: true,
  });
  new ComparisonPanel(services, panel, runs);
}

export function compareRuns(services: Services): vscode.Disposable[] {
  async function compare(clicked: unknown, second: unknown): Promise<void> {
    const chosen = chosenFiles(clicked, second);
    if (chosen.length > 2) throw new Error(`Select two runs to compare, not ${chosen.length}.`);
    const a = chosen[0] ?? services.active.trace?.uri ?? (await pickTrace(services, 'Compare Runs: choose run A'));
    const b = a && (chosen[1] ?? (await pickTrace(services, `Compare ${nameOf(a)} with…`, a)));
    if (a && b) showComparison(services, { a: { uri: a }, b: { uri: b } });
  }

  function deserializeWebviewPanel(panel: vscode.WebviewPanel, state: unknown): Promise<void> {
    const runs = savedRuns.safeParse(state).data;
    if (runs) {
      const addressOf = (side: Side): RunAddress => ({
        uri: vscode.Uri.parse(runs[side]),
        traceId: runs.traceIds?.[side],
      });
      new ComparisonPanel(services, panel, { a: addressOf('a'), b: addressOf('b') });
    } else panel.dispose();
    return Promise.resolve();
  }

  return [
    ...wholeTexts(),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel }),
    command('compare', compare),
    command('compareSelected', compare),
  ];
}
