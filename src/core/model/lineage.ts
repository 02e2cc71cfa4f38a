import { PagedList } from '../lists';
import type { SourceFile } from '../source/file';
import { Node, type Ref } from '../source/node';
import { IdIndex } from './id-index';
import { type Origin, refOf } from './inputs';

export interface ParentLink {
  id: string;
  parentId: string;
  /** The parent id's token. */
  ref: Ref;
}

/**
 * The ids and parent ids of one file's records. A parent may be written after its child.
 * A record is a number here, and no object, since a log can have millions.
 */
export class Lineage {
  /** By the parent id that names nothing so far. */
  readonly missing = new Map<string, ParentLink[]>();
  /** For each loop, the link that closed it. */
  readonly cycles: ParentLink[] = [];
  /** How many records name a parent. */
  links = 0;
  /** False where parents are routinely outside the file. */
  expectsParents = true;
  private readonly members = new IdIndex();
  /** Towards the representative of each record's tree, for finding loops in near-constant time. */
  private readonly leaders = new PagedList<number>();
  private readonly starts = new PagedList<number>();
  private readonly ends = new PagedList<number>();
  /** The places that a byte range doesn't tell. */
  private readonly inner = new Map<number, Ref>();
  private file: SourceFile | undefined;
  private lastId: string | undefined;
  /** The parent that the first record names, where it may be in another file. */
  private resumedFrom: string | undefined;

  /** With `mayResume`, the first record's parent may be in another file. It can still be part of a loop. */
  constructor(private readonly mayResume = false) {}

  /** The record that has this id. Ask before `add`: a known id is a replay or a `duplicate-event-id` fault. */
  find(id: string): Ref | undefined {
    const member = this.members.find(id);
    if (member < 0) return undefined;
    return this.inner.get(member) ?? this.file?.refTo(this.starts.get(member) ?? 0, this.ends.get(member) ?? 0);
  }

  /** `parent` is the node of the parent id; leave it out for a root, or where a missing parent is normal. */
  add(id: string, record: Origin, parent?: Node): void {
    if (this.members.find(id) >= 0) return;
    const member = this.members.add(id);
    const { lastId } = this;
    const file = (this.file ??= record.file);
    this.lastId = id;
    this.leaders.set(member, member);
    this.starts.set(member, record.start);
    this.ends.set(member, record.end);
    const isRecord = record instanceof Node ? record.isRecord : record.path === file.rootPath && !record.decode;
    if (!isRecord) this.inner.set(member, refOf(record));

    const waiting = this.missing.size > 0 && this.missing.get(id);
    if (waiting) {
      this.missing.delete(id);
      for (const link of waiting) this.leaders.set(this.leaderOf(this.members.find(link.id)), member);
    }

    if (id === this.resumedFrom) this.leaders.set(this.leaderOf(0), member);

    const parentId = parent?.string;
    if (!parent || !parentId) return;
    if (member === 0 && this.mayResume && parentId !== id) this.resumedFrom = parentId;
    if (parentId === this.resumedFrom && this.members.find(parentId) < 0) return;
    this.links++;
    const parentMember = parentId === lastId ? member - 1 : this.members.find(parentId);
    const leader = parentMember < 0 ? null : this.leaderOf(parentMember);
    if (leader !== null && leader !== member) {
      this.leaders.set(member, leader);
      return;
    }
    const link = { id, parentId, ref: parent.ref() };
    if (leader !== null) this.cycles.push(link);
    else if (this.missing.has(parentId)) this.missing.get(parentId)?.push(link);
    else this.missing.set(parentId, [link]);
  }

  /** Whether the chain of parents of the latest record ends at this one. */
  isRootOfLatest(id: string): boolean {
    return this.leaderOf(this.members.size - 1) === this.members.find(id);
  }

  private leaderOf(member: number): number {
    const { leaders } = this;
    let leader = member;
    for (let next; (next = leaders.get(leader) ?? leader) !== leader;) leader = next;
    for (let current = member; current !== leader;) {
      const next = leaders.get(current) ?? leader;
      leaders.set(current, leader);
      current = next;
    }
    return leader;
  }
}
