import type { Node, Ref } from '../source/node';

interface Member {
  readonly ref: Ref;
  /** Towards the representative of its tree, for finding loops in near-constant time. */
  leader: Member | null;
}

export interface ParentLink {
  id: string;
  parentId: string;
  /** The parent id's token. */
  ref: Ref;
}

function leaderOf(member: Member): Member {
  let leader = member;
  while (leader.leader) leader = leader.leader;
  for (let next: Member | null = member; next && next !== leader;) {
    const current: Member = next;
    next = current.leader;
    current.leader = leader;
  }
  return leader;
}

/** The ids and parent ids of one file's records. A parent may be written after its child. */
export class Lineage {
  /** By the parent id that names nothing so far. */
  readonly missing = new Map<string, ParentLink[]>();
  /** For each loop, the link that closed it. */
  readonly cycles: ParentLink[] = [];
  /** How many records name a parent. */
  links = 0;
  private readonly members = new Map<string, Member>();

  /** The record that has this id. Ask before `add`: a known id is a replay or a `duplicate-event-id` fault. */
  find(id: string): Ref | undefined {
    return this.members.get(id)?.ref;
  }

  /** `parent` is the node of the parent id; leave it out for a root, or where a missing parent is normal. */
  add(id: string, record: Ref, parent?: Node): void {
    if (this.members.has(id)) return;
    const member: Member = { ref: record, leader: null };
    this.members.set(id, member);

    const waiting = this.missing.get(id);
    if (waiting) {
      this.missing.delete(id);
      for (const link of waiting) {
        const child = this.members.get(link.id);
        if (child) leaderOf(child).leader = member;
      }
    }

    const parentId = parent?.string;
    if (!parent || !parentId) return;
    this.links++;
    const parentMember = this.members.get(parentId);
    const leader = parentMember && leaderOf(parentMember);
    if (leader && leader !== member) {
      member.leader = leader;
      return;
    }
    const link = { id, parentId, ref: parent.ref() };
    if (leader) this.cycles.push(link);
    else if (this.missing.has(parentId)) this.missing.get(parentId)?.push(link);
    else this.missing.set(parentId, [link]);
  }
}
