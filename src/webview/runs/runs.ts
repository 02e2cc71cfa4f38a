import { createContext, use } from 'react';
import { messageOf } from '../../protocol/errors';
import { type ArgumentOf, Peer } from '../../protocol/rpc';
import type { About, Listing, PageFilter, RunsHost, RunsPage, RunTarget } from '../../protocol/runs';
import { useStore } from '../state/hooks';
import type { Host } from '../state/host';
import { Store } from '../state/store';
import { toggled } from '../state/toggled';
import { FIRST_VIEW, type Question, type RunsView } from './view';

interface Status {
  about: About | null;
  phase: 'reading' | 'stopped' | 'done';
  /** Grows whenever the worker has other rows. */
  revision: number;
  /** Why the last thing that was asked for failed. */
  error: string | null;
}

type Action = 'open' | 'openSkipped' | 'compare' | 'addAgentFolders';

/** The page's state, and all that changes it. */
export class Runs {
  readonly peer: Peer<RunsHost, RunsPage>;
  readonly view: Store<RunsView>;
  readonly status = new Store<Status>({ about: null, phase: 'reading', revision: 0, error: null });
  private readonly saved: Partial<RunsView> | undefined;
  private reading = new AbortController();

  constructor(private readonly host: Host) {
    this.peer = new Peer<RunsHost, RunsPage>(host, { readAgain: () => void this.read() });
    this.saved = (host.restore() as { view?: Partial<RunsView> } | undefined)?.view;
    this.view = new Store({ ...FIRST_VIEW, ...this.saved });
    this.view.subscribe(() => this.save());
  }

  async start(): Promise<void> {
    const about = await this.peer.call('about', null).catch((error: unknown) => this.fail(error));
    if (!about) return;
    if (!this.saved && about.changed) {
      this.filter({ changed: about.changed });
      this.view.update({ showsQuestions: true });
    }
    this.status.update({ about });
    this.save();
    await this.read();
  }

  async read(): Promise<void> {
    this.reading.abort();
    const { signal } = (this.reading = new AbortController());
    this.revise({ phase: 'reading', error: null });
    try {
      await this.peer.call('read', this.view.value.question, { signal, onProgress: () => this.revise({}) });
      this.revise({ phase: 'done' });
    } catch (error) {
      if (!signal.aborted) this.revise({ phase: 'stopped', error: messageOf(error) });
    }
  }

  stop(): void {
    this.reading.abort();
    this.revise({ phase: 'stopped' });
  }

  ask(change: Partial<Question>): void {
    const before = this.view.value.question;
    const question = { ...before, ...change };
    if (question.ran === before.ran && question.text === before.text) return;
    this.view.update({ question, firstRow: 0 });
    void this.read();
  }

  list(change: Partial<Listing>): void {
    this.view.update({ listing: { ...this.view.value.listing, ...change }, firstRow: 0 });
  }

  filter(change: Partial<PageFilter>): void {
    this.list({ filter: { ...this.view.value.listing.filter, ...change } });
  }

  toggleFold(id: string): void {
    const { listing } = this.view.value;
    this.view.update({ listing: { ...listing, unfolded: toggled(listing.unfolded, id) } });
  }

  /** A third run takes the place of the second, so that one can be compared with many in turn. */
  togglePick(id: string): void {
    const picked = toggled(this.view.value.picked, id);
    this.view.update({ picked: picked.length > 2 ? picked.toSpliced(1, 1) : picked });
  }

  /** Without a place, a run opens at what the questions found in it. */
  open(id: string, { altKey }: { altKey: boolean }, at?: RunTarget['at']): void {
    const { changed } = this.view.value.listing.filter;
    void this.act('open', { id, at: at ?? (changed.trim() ? { changed } : 'start'), isBeside: altKey });
  }

  async addAgentFolders(): Promise<void> {
    await this.act('addAgentFolders', null);
    this.status.update({ about: await this.peer.call('about', null) });
    await this.read();
  }

  async act<N extends Action>(name: N, argument: ArgumentOf<RunsHost[N]>): Promise<void> {
    this.status.update({ error: await this.peer.call(name, argument).then(() => null, messageOf) });
  }

  /** Selects a run, and brings its line to the top of the table. */
  async reveal(id: string): Promise<void> {
    this.view.update({ selected: id });
    const found = await this.peer.call('find', { listing: this.view.value.listing, id });
    if (found) this.view.update({ firstRow: Math.max(0, found.index - 1) });
  }

  fail(error: unknown): void {
    this.status.update({ error: messageOf(error) });
  }

  private revise(change: Partial<Status>): void {
    this.status.update({ ...change, revision: this.status.value.revision + 1 });
  }

  private save(): void {
    const { about } = this.status.value;
    if (about) this.host.save({ source: about.source, view: this.view.value });
  }
}

export const RunsContext = createContext<Runs | null>(null);

export function useRuns(): Runs {
  const runs = use(RunsContext);
  if (!runs) throw new Error('useRuns needs a RunsContext above it.');
  return runs;
}

export function useRunsView<Picked>(pick: (view: RunsView) => Picked): Picked {
  return useStore(useRuns().view, pick);
}

export function useStatus<Picked>(pick: (status: Status) => Picked): Picked {
  return useStore(useRuns().status, pick);
}
