// Keeps a log's chain of parents whole while records come and go. An agent resumes by following it back from the end.
import { createHash } from 'node:crypto';
import type { Chain } from '../../formats/mending/mending';
import type { Draft } from './draft';
import type { Entries, Line } from './entries';

/** Where new records go: after a line, and between two ids. */
export interface Opening {
  after: Line;
  parentId: string | null;
  /** The id of a lost record that later ones name. A new record that takes it mends the chain with no other change. */
  lostId?: string;
}

export class Links {
  private readonly byId = new Map<string, Line>();
  private readonly parents = new Map<Line, string | null>();
  /** For an id, what its children name instead if they come after a line. */
  private readonly successors = new Map<string, { after: number; id: string | null }>();
  private readonly issued = new Set<string>();

  constructor(
    private readonly entries: Entries,
    private readonly draft: Draft,
    private readonly chain: Chain,
  ) {
    for (const line of entries.lines) if (line.id && !this.byId.has(line.id)) this.byId.set(line.id, line);
  }

  /** The same for the same file, so that a repair that was looked over is the one that is written. */
  newId(seed: string): string {
    const id = this.chain.idFrom(createHash('sha256').update(seed).digest('hex'));
    if (this.byId.has(id) || this.issued.has(id)) return this.newId(id);
    this.issued.add(id);
    return id;
  }

  /** For the results of the exchange from `call` to `last`, after which the conversation goes on with `next`. */
  openingIn(call: Line, last: Line, next: Line | undefined): Opening {
    const { lines } = this.entries;
    const exchange = lines.slice(call.index + 1, (next ?? last).index + 1);
    const lostId = exchange.findLast((line) => line.lane === call.lane && this.lacksParent(line))?.parentId;
    const child = lostId && exchange.find(({ parentId }) => parentId === lostId);
    if (child) return { after: lines[child.index - 1] ?? call, parentId: this.idBefore(child, call.lane), lostId };
    // Parallel calls fork the chain, and the conversation may go on from any of their results.
    let tip = next;
    for (let parent; tip && tip.index > last.index; tip = parent) {
      parent = this.byId.get(tip.parentId ?? '');
      if (parent && parent.index >= tip.index) parent = undefined;
    }
    return { after: last, parentId: (tip && tip.index >= call.index ? tip : last).id ?? null };
  }

  /** The children of `parentId` that come after a line get another parent. */
  succeed(parentId: string, after: Line, id: string | null): void {
    this.successors.set(parentId, { after: after.index, id });
  }

  /** For a line whose parent is lost, or that is part of a loop. */
  relink(line: Line): void {
    if (line.parentId && this.lacksParent(line)) {
      return void this.successors.set(line.parentId, { after: -1, id: this.idBefore(line) });
    }
    // Parents come before their children, so the wrong link of a loop is the one that points ahead.
    let culprit = line;
    for (let parent; (parent = this.byId.get(culprit.parentId ?? '')) && parent.index < culprit.index;)
      culprit = parent;
    this.parents.set(culprit, this.idBefore(culprit));
  }

  renew(line: Line): void {
    const token = this.entries.spotOfLine(line).at(this.chain.idKey);
    if (!line.id || !token) return;
    const id = this.newId(line.id);
    this.draft.replace(token, id);
    this.succeed(line.id, line, id);
  }

  /** Call it last, with the lines that go. */
  settle(dropped: ReadonlySet<Line>): void {
    const { entries, draft, chain } = this;
    const heirs = new Map<string, string | null>();
    const living = (id: string | null): string | null => (id !== null && heirs.has(id) ? (heirs.get(id) ?? null) : id);
    for (const line of entries.lines) {
      const successor = this.successors.get(line.parentId ?? '');
      let parentId = successor && line.index > successor.after ? successor.id : (line.parentId ?? null);
      if (this.parents.has(line)) parentId = this.parents.get(line) ?? null;
      if (dropped.has(line) && parentId === line.parentId && this.lacksParent(line)) parentId = this.idBefore(line);
      parentId = living(parentId);
      if (!dropped.has(line)) {
        const token = parentId !== (line.parentId ?? null) && entries.spotOfLine(line).at(chain.parentKey);
        if (token) draft.replace(token, parentId);
      } else if (line.id && this.byId.get(line.id) === line) heirs.set(line.id, parentId);
    }

    for (const record of heirs.size > 0 ? entries.pointing.map((line) => entries.spotOfLine(line)) : []) {
      for (const { path, opens } of chain.pointersOf(record.value)) {
        const token = record.at(...path);
        const named = this.byId.get(String(token?.value));
        if (!token || !named?.id || !heirs.has(named.id)) continue;
        const next = entries.lines.find(
          (line) => line.index > named.index && line.lane === named.lane && !dropped.has(line),
        );
        if (typeof token.key === 'number') draft.drop(token);
        else draft.replace(token, opens ? (next?.id ?? null) : living(named.id));
      }
    }
  }

  private lacksParent({ parentId }: Line): boolean {
    return parentId !== undefined && !this.byId.has(parentId);
  }

  /** Skips a replayed record, since its id would lead to the first copy. */
  private idBefore(line: Line, lane = line.lane): string | null {
    for (let index = line.index - 1, before; (before = this.entries.lines[index]); index--) {
      const isInLane = before.lane !== null && before.lane === (lane ?? before.lane);
      if (isInLane && before.id && this.byId.get(before.id) === before && before.parentId !== line.id) return before.id;
    }
    return null;
  }
}
