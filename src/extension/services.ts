import type * as vscode from 'vscode';
import { Inspectors } from './inspector/inspectors';
import { Selection } from './navigation/selection';
import { Problems } from './problems/problems';
import { CaretGuard } from './source/caret-guard';
import { Sources } from './source/sources';
import { ActiveTrace } from './traces/active-trace';
import { OpenTraces } from './traces/open-traces';
import { OnDemandWorker } from './worker/on-demand';

/** The state that the features share. */
export interface Services {
  context: vscode.ExtensionContext;
  workerScript: string;
  /** Looks at files that are not open as traces, off the host's thread. */
  sharedWorker: OnDemandWorker;
  traces: OpenTraces;
  active: ActiveTrace;
  selection: Selection;
  caret: CaretGuard;
  inspectors: Inspectors;
  sources: Sources;
  problems: Problems;
}

/** One part of the extension: it registers itself and returns what must be disposed. */
export type Feature = (services: Services) => vscode.Disposable[];

export function createServices(context: vscode.ExtensionContext): Services {
  const { subscriptions } = context;
  const workerScript = context.asAbsolutePath('dist/worker.js');
  const sharedWorker = new OnDemandWorker(workerScript);
  const traces = new OpenTraces(sharedWorker);
  subscriptions.push(sharedWorker, traces);
  const sources = new Sources(traces, context);
  const active = new ActiveTrace(traces, sources, subscriptions);
  const problems = new Problems(subscriptions);
  const [selection, caret, inspectors] = [new Selection(traces), new CaretGuard(), new Inspectors()];
  return { context, workerScript, sharedWorker, traces, active, selection, caret, inspectors, sources, problems };
}
