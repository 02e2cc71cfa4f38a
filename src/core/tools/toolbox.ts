// Runs a model's call of a tool: finds the files, keeps to the roots, and frames the answer.
import { relative, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import { oneLine } from '../display/text';
import { plural } from '../display/units';
import type { EventId } from '../model/values';
import { collectRuns } from '../runs/collect';
import type { PoolOptions } from '../runs/pool';
import { filterRuns, parseSince } from '../runs/table/filter';
import { maskSecrets } from '../secrets/masking';
import { type OpenOptions, OpenTrace } from '../session/open-trace';
import { isNamed } from '../source/disk';
import { causeOf, Refusal } from '../source/refusal';
import { isUnder, isWithin } from '../source/roots';
import { lineText } from '../views/transcript/part';
import { type Asking, type Cite, compare, runText, TRACE_ANSWERS } from './answers';
import type { ToolInput, ToolName } from './definitions';
import { framed, paged, type Reply } from './reply';

export type ToolCall = { [N in ToolName]: { name: N; input: ToolInput<N> } }[ToolName];

export interface ToolboxOptions {
  /** The project's folders. A relative path starts at one of them. */
  roots: string[];
  /** What else the user has allowed. */
  allowed?: string[];
  reading?: Pick<OpenOptions, 'configPath' | 'workspaceRoot' | 'prices'>;
  pool?: PoolOptions;
  /** The editor's trace, which a call with no path is about. */
  open?: { trace: OpenTrace; selected: EventId | null };
}

/** A model asks several things of one trace, or of two that it compares. */
const KEPT_TRACES = 2;

export class Toolbox {
  private readonly traces = new LRUCache<string, OpenTrace>({ max: KEPT_TRACES, dispose: (trace) => trace.close() });
  private readonly reach: string[];
  /** Calls take turns, so that none closes a trace that another reads. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: ToolboxOptions) {
    this.reach = [...options.roots, ...(options.allowed ?? [])];
  }

  /** Rejects with a message that is fit for the model. */
  call(call: ToolCall, signal?: AbortSignal): Promise<string> {
    const answer = this.turn.then(() => this.answer(call, signal));
    this.turn = answer.catch(() => undefined);
    return answer.then(framed, (error: unknown) => {
      throw new Refusal(oneLine(maskSecrets(causeOf(error)), 1000));
    });
  }

  close(): void {
    this.traces.clear();
  }

  private readonly cite: Cite = (path, position) => {
    const [root] = this.options.roots;
    const shown = oneLine((root && isUnder(root, path) && relative(root, path)) || path, Infinity);
    return position ? `${shown}:${lineText(position)}` : shown;
  };

  private async answer(call: ToolCall, signal?: AbortSignal): Promise<Reply> {
    signal?.throwIfAborted();
    if (call.name === 'list_runs') return this.listRuns(call.input, signal);
    return this.asking(call.input, signal, (asking) => {
      switch (call.name) {
        case 'compare': {
          const { other: path, otherTrace: trace, offset } = call.input;
          return this.asking({ path, trace }, signal, (b) => compare({ a: asking, b }, offset));
        }
        case 'events': {
          const id = call.input.path === undefined ? this.options.open?.selected : null;
          return TRACE_ANSWERS.events(asking, call.input, asking.inspection.trace.events[id ?? -1]);
        }
        case 'search':
          return TRACE_ANSWERS.search(asking, call.input);
        default:
          return TRACE_ANSWERS[call.name](asking, call.input);
      }
    });
  }

  private find(given: string): string {
    const paths = this.options.roots.map((root) => resolve(root, given));
    const inside = (paths.length > 0 ? paths : [resolve(given)]).filter((path) => isWithin(this.reach, path));
    const path = inside.find(isNamed) ?? inside[0];
    if (path === undefined)
      throw new Refusal(`${given} is outside the folders that may be read: ${this.reach.join(', ')}.`);
    return path;
  }

  private async asking(
    { path, trace: traceId }: { path?: string; trace?: string },
    signal: AbortSignal | undefined,
    use: (asking: Asking) => Reply | Promise<Reply>,
  ): Promise<Reply> {
    const trace = path === undefined ? this.options.open?.trace : await this.read(this.find(path), traceId);
    if (!trace) throw new Refusal('No trace is open. Give a path; list_runs finds them.');
    if (trace.state.failure !== null) throw new Refusal(`${path ?? 'The open trace'}: ${trace.state.failure}`);
    return trace.inspect((inspection) => use({ inspection, cite: this.cite, signal }));
  }

  private async read(path: string, traceId: string | undefined): Promise<OpenTrace> {
    const key = JSON.stringify([path, traceId]);
    const known = this.traces.get(key);
    const trace = known ?? new OpenTrace({ path }, { ...this.options.reading, traceId, roots: this.reach });
    if (!known) this.traces.set(key, trace);
    await (known ? trace.refresh() : trace.load());
    return trace;
  }

  private async listRuns(input: ToolInput<'list_runs'>, signal?: AbortSignal): Promise<Reply> {
    const { path, since, changed, text, offset = 0 } = input;
    const sinceMs = since === undefined ? undefined : parseSince(since, Date.now());
    if (sinceMs === null) throw new Refusal('since must be like "12h", "7d" or "2026-01-31".');
    const paths = path === undefined ? this.options.roots : [this.find(path)];
    const settings = { ...this.options.reading, text, roots: this.reach };
    const { rows, skipped } = await collectRuns(paths, settings, { ...this.options.pool, signal });
    const runs = filterRuns(rows, { sinceMs, changed }).sort(
      (a, b) => (b.startedMs ?? b.modifiedMs) - (a.startedMs ?? a.modifiedMs),
    );
    const head = `${plural(runs.length, 'run')}, newest first, and ${plural(skipped.length, 'unreadable file')}.`;
    return paged(head, [...runs, ...skipped], offset, (item) =>
      'reason' in item ? `- ${this.cite(item.path)} can't be read: ${item.reason}` : runText(item, this.cite),
    );
  }
}
