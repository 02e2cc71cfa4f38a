// The other end of a page's channel, in the extension host's place. The RPC, its checks and the worker are the real ones.
import path from 'node:path';
import { root } from '../../../scripts/lib/checkout';
import type { EventId } from '../../../src/core/model/values';
import type { TraceState } from '../../../src/core/views/types';
import { runNames } from '../../../src/extension/compare/run-names';
import { connectPage } from '../../../src/extension/page-connection';
import { passedOn } from '../../../src/extension/runs/queries';
import { WorkerClient } from '../../../src/extension/worker/client';
import { COMPARISON_SCHEMAS, type ComparisonHost } from '../../../src/protocol/comparison';
import { Cancelled } from '../../../src/protocol/errors';
import {
  type Action,
  INSPECTOR_SCHEMAS,
  type InspectorHost,
  type InspectorPage,
} from '../../../src/protocol/inspector';
import type { Channel, Peer } from '../../../src/protocol/rpc';
import { RUNS_SCHEMAS, type RunsHost, type RunsPage } from '../../../src/protocol/runs';

const WORKER = path.join(root, 'dist/worker.js');
const POLL_MS = 100;

export interface PageHost {
  dispose(): void;
}

function unlessClosed(error: unknown): void {
  if (!(error instanceof Cancelled)) throw error;
}

export class ServedInspector implements PageHost {
  /** What the page asked for that only VS Code can do. */
  readonly actions: Action[] = [];
  readonly selections: EventId[] = [];
  private readonly page: Peer<InspectorPage, InspectorHost>;
  private readonly worker = new WorkerClient(WORKER, { onState: (state) => this.update(state) });
  private readonly poll = setInterval(() => void this.worker.call('refresh', []).catch(unlessClosed), POLL_MS);
  private state: TraceState | undefined;
  private revision = 0;
  private prices: unknown;

  constructor(
    channel: Channel,
    private readonly file: string,
  ) {
    this.page = connectPage<InspectorPage, InspectorHost>(channel, INSPECTOR_SCHEMAS, {
      ready: () => this.update(),
      query: (query, call) => this.worker.call('query', query, call),
      select: (id) => void this.selections.push(id),
      keepOpen: () => undefined,
      act: (action) => {
        if (action.name === 'pickTrace') this.read(action.traceId ?? undefined);
        else if (action.name === 'reload') this.read();
        else this.actions.push(action);
      },
    });
    this.read();
  }

  /** As the `agentTrace.prices` setting does. */
  setPrices(prices: unknown): void {
    this.prices = prices;
    this.worker.call('setPrices', { prices }).catch(unlessClosed);
  }

  /** As Ctrl+F does. */
  openSearch(): void {
    this.page.notify('search', null);
  }

  /** As a click in a tree or in Problems does. */
  reveal(id: EventId | null, findingKey?: string): void {
    this.page.notify('reveal', { id, findingKey, focus: true });
  }

  dispose(): void {
    clearInterval(this.poll);
    this.page.close();
    this.worker.dispose();
  }

  private read(traceId?: string): void {
    const reading = { input: { path: this.file }, options: { traceId, linked: true, prices: this.prices } };
    this.worker.call('read', reading).then((state) => this.update(state), unlessClosed);
  }

  private update(changed?: TraceState): void {
    if (changed) this.state = { ...changed, revision: ++this.revision };
    const { state } = this;
    if (state) this.page.notify('state', { state, fileName: path.basename(this.file) });
  }
}

export class ServedComparison implements PageHost {
  /** What the page asked for that only VS Code can do. */
  readonly actions: object[] = [];
  private readonly page: Peer<object, ComparisonHost>;
  private readonly worker = new WorkerClient(WORKER);

  constructor(channel: Channel, paths: { a: string; b: string }) {
    this.page = connectPage<object, ComparisonHost>(channel, COMPARISON_SCHEMAS, {
      compare: async ({ swap }) => {
        if (swap) paths = { a: paths.b, b: paths.a };
        const run = (file: string) => ({ input: { path: file }, options: { linked: true } });
        const overview = await this.worker.call('compare', { a: run(paths.a), b: run(paths.b) });
        return { ...overview, names: runNames(paths), paths, uris: paths };
      },
      rows: (rows, call) => this.worker.call('comparedRows', rows, call),
      pair: ({ row }, call) => this.worker.call('comparedPair', row, call),
      reveal: (call) => void this.actions.push({ name: 'reveal', ...call }),
      openDiff: (field) => void this.actions.push({ name: 'openDiff', ...field }),
    });
  }

  dispose(): void {
    this.page.close();
    this.worker.dispose();
  }
}

interface RunsOptions {
  cacheFolder: string;
  /** The file that the page starts with as its filter, or why the host can't say. */
  changed: string | Error;
}

export class ServedRuns implements PageHost {
  /** What the page asked for that only VS Code can do, with the places that the worker found. */
  readonly actions: object[] = [];
  private readonly page: Peer<RunsPage, RunsHost>;
  private readonly worker = new WorkerClient(WORKER);

  constructor(channel: Channel, paths: string[], { cacheFolder, changed }: RunsOptions) {
    const { worker, actions } = this;
    const cache = { folder: cacheFolder, source: paths, build: '' };
    const placeOf = (id: string) => worker.call('placeOfRun', { id, at: 'start' });
    const title = `Runs in ${path.basename(paths[0] ?? '')}`;
    this.page = connectPage<RunsPage, RunsHost>(channel, RUNS_SCHEMAS, {
      ...passedOn(() => worker),
      about: () =>
        changed instanceof Error
          ? Promise.reject(changed)
          : { source: { paths }, title, changed, offersAgentFolders: false },
      read: (settings, call) =>
        worker.call('readRuns', { from: { paths }, settings, threadScript: WORKER, cache }, call),
      open: async ({ id, at }) => actions.push({ name: 'open', ...(await worker.call('placeOfRun', { id, at })) }),
      openSkipped: async ({ index }) =>
        actions.push({ name: 'openSkipped', path: await worker.call('skippedPath', index) }),
      compare: async ({ a, b }) => actions.push({ name: 'compare', a: await placeOf(a), b: await placeOf(b) }),
      addAgentFolders: () => actions.push({ name: 'addAgentFolders' }),
    });
  }

  dispose(): void {
    this.page.close();
    this.worker.dispose();
  }
}
