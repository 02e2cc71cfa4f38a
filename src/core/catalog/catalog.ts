import { setImmediate as nextTurn } from 'node:timers/promises';
import { maskLabels } from '../secrets/masking';
import { GROWING_MS } from '../session/open-trace';
import { readRange } from '../source/bytes';
import { DiskBytes } from '../source/disk';
import { type Candidate, newestFirst } from './candidates';
import { headOfTrace } from './head';
import { tellApart } from './naming';
import { type Group, Projects } from './projects';
import type { ListedTrace, Scope, Survey, TraceHead, TracePage, UnlistedFolder } from './views';

const ENDING_BYTES = 256;

interface Seen {
  candidate: Candidate;
  head: TraceHead | null;
  ending: string | null;
  hasGrown: boolean;
}

/** The bytes just before `size`. An append leaves them as they are, and a longer save does not. */
function endingOf(path: string, size: number): string | null {
  const bytes = new DiskBytes(path, size);
  try {
    return readRange(bytes, Math.max(0, size - ENDING_BYTES), size).toString('latin1');
  } catch {
    return null;
  } finally {
    bytes.release();
  }
}

/** Finds traces. A survey reads names and dates; a page then reads the heads of just enough files. */
export class Catalog {
  private readonly projects = new Projects();
  private readonly seen = new Map<string, Seen>();
  private surveyed: { scope: string; groups: Promise<Group[]> } | null = null;

  async survey(scope: Scope): Promise<Survey> {
    const unlisted: UnlistedFolder[] = [];
    const groups = await this.findGroups(scope, unlisted);
    return { projects: groups.map(({ key, name, folder, isCurrent }) => ({ key, name, folder, isCurrent })), unlisted };
  }

  /** The newest traces of a project, as of the last survey. */
  async page({ scope, project, limit }: { scope: Scope; project: string; limit: number }): Promise<TracePage> {
    const groups = await (this.surveyed?.scope === JSON.stringify(scope)
      ? this.surveyed.groups
      : this.findGroups(scope));
    const traces = await this.tracesAmong(groups.find(({ key }) => key === project)?.candidates ?? [], limit + 1);
    return { traces: traces.slice(0, limit), hasMore: traces.length > limit };
  }

  /** The newest traces as of now: those of the current project, then those of all others. */
  async latest({ scope, limit }: { scope: Scope; limit: number }): Promise<ListedTrace[]> {
    const groups = await this.findGroups(scope);
    const among = (isCurrent: boolean): Candidate[] =>
      groups.flatMap((group) => (group.isCurrent === isCurrent ? group.candidates : [])).sort(newestFirst);
    return this.tracesAmong(among(true).concat(among(false)), limit);
  }

  /** The files that may be traces as of now, newest first: those of one project, or with null of all. */
  async files({
    scope,
    project,
  }: {
    scope: Scope;
    project: string | null;
  }): Promise<{ paths: string[]; unlisted: UnlistedFolder[] }> {
    const unlisted: UnlistedFolder[] = [];
    const groups = (await this.findGroups(scope, unlisted)).filter(({ key }) => project === null || key === project);
    return {
      paths: groups
        .flatMap(({ candidates }) => candidates)
        .sort(newestFirst)
        .map(({ path }) => path),
      unlisted,
    };
  }

  private findGroups(scope: Scope, unlisted: UnlistedFolder[] = []): Promise<Group[]> {
    this.surveyed = { scope: JSON.stringify(scope), groups: this.projects.find(scope, unlisted) };
    return this.surveyed.groups;
  }

  private async tracesAmong(candidates: Candidate[], limit: number): Promise<ListedTrace[]> {
    const traces: ListedTrace[] = [];
    for (const candidate of candidates) {
      if (traces.length >= limit) break;
      const { path, bytes, modifiedMs } = candidate;
      const { head, hasGrown } = await this.look(candidate);
      const isGrowing = hasGrown && Math.abs(Date.now() - modifiedMs) < GROWING_MS;
      if (head) traces.push({ ...head, path, bytes, modifiedMs, isGrowing, distinction: null });
    }
    tellApart(traces);
    return traces;
  }

  private async look(candidate: Candidate): Promise<Seen> {
    const { path, bytes, modifiedMs } = candidate;
    const before = this.seen.get(path);
    if (before?.candidate.bytes === bytes && before.candidate.modifiedMs === modifiedMs) return before;
    // Other pages get their turn while this one passes over many files that are no traces.
    await nextTurn();
    const head = maskLabels(headOfTrace(path));
    const sizeBefore = before?.candidate.bytes ?? bytes;
    const hasGrown = bytes > sizeBefore && endingOf(path, sizeBefore) === before?.ending;
    const seen = { candidate, head, ending: head && endingOf(path, bytes), hasGrown };
    this.seen.set(path, seen);
    return seen;
  }
}
