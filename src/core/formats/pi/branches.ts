import type { Trace } from '../../model/trace';

interface TreeEntry {
  parent: TreeEntry | undefined;
  /** The ids of the events that the entry became. */
  from: number;
  to: number;
  isLive: boolean;
}

/** The tree of a session's entries. The live branch runs from the latest entry up to its root, and can move anywhere. */
export class Branches {
  private readonly entries = new Map<string, TreeEntry>();
  private leaf: TreeEntry | undefined;

  constructor(private readonly trace: Trace) {}

  firstEventOf(id: string): number | undefined {
    return this.entries.get(id)?.from;
  }

  /** Starts an entry. True if it leaves the branch that was live. A parent that is not known changes nothing. */
  add(id: string, parentId: unknown): boolean {
    const { length } = this.trace.events;
    if (this.leaf) this.leaf.to = length;
    const named = typeof parentId === 'string' ? this.entries.get(parentId) : undefined;
    const parent = parentId === null ? undefined : (named ?? this.leaf);
    const isJump = parent !== this.leaf;
    if (isJump) this.moveTo(parent);
    this.leaf = { parent, from: length, to: length, isLive: true };
    this.entries.set(id, this.leaf);
    return isJump;
  }

  private moveTo(target: TreeEntry | undefined): void {
    let fork = target;
    for (; fork && !fork.isLive; fork = fork.parent) this.setLive(fork, true);
    for (let left = this.leaf; left && left !== fork; left = left.parent) this.setLive(left, false);
  }

  private setLive(entry: TreeEntry, isLive: boolean): void {
    entry.isLive = isLive;
    for (const event of this.trace.events.slice(entry.from, entry.to)) {
      if (event.kind === 'fold') continue;
      event.abandoned = !isLive;
      if (event.parent?.kind === 'fold' && event.parent.children[0] === event) event.parent.abandoned = !isLive;
    }
  }
}
