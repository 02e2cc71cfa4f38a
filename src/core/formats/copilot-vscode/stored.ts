import { entryOf, type SourceFile, type Span } from '../../source/file';
import { type Key, Node, type Ref } from '../../source/node';

/** What the reader asks of a value. A `Node` is one; so is an object that was put together from several edits. */
export interface Stored {
  at(key: Key, ...deeper: Key[]): Stored;
  items(): Stored[];
  readonly string: string | undefined;
  readonly number: number | undefined;
  readonly exists: boolean;
  ref(): Ref;
}

/** The value as it was last written whole. */
export function nodeOf(stored: Stored): Node {
  return stored instanceof Node ? stored : Node.from(stored.ref());
}

type Members = Slot[] | Map<string, Slot>;

/** A value of the session's state, known only by its bytes. It is taken apart when an edit reaches inside it. */
export class Slot {
  constructor(
    private readonly file: SourceFile,
    private readonly span: Span,
    /** Given only for a value that the log takes for granted. */
    private members: Members | null = null,
  ) {}

  static of(node: Node): Slot {
    const ref = node.ref();
    return new Slot(ref.file, ref.file.spanOf(ref));
  }

  /** The members, to be changed in place; null for a value that has none. */
  open(): Members | null {
    const outline = this.members ? null : this.file.outlineOf(this.span);
    if (!outline) return this.members;
    const slots = outline.starts.map((_, index) => new Slot(this.file, entryOf(outline, index) ?? this.span));
    this.members = outline.isArray ? slots : new Map(slots.map((slot, index) => [outline.keys[index] ?? '', slot]));
    return this.members;
  }

  member(key: Key): Slot | undefined {
    const members = this.open();
    if (members instanceof Map) return members.get(String(key));
    return typeof key === 'number' ? members?.[key] : undefined;
  }

  elements(): Slot[] {
    const members = this.open();
    return Array.isArray(members) ? members : [];
  }

  read(): Stored {
    const ref = this.file.refTo(this.span.start, this.span.end);
    return this.members ? new Edited(this, ref) : Node.from(ref);
  }
}

class Edited implements Stored {
  readonly string = undefined;
  readonly number = undefined;
  readonly exists = true;

  constructor(
    private readonly slot: Slot,
    private readonly whole: Ref,
  ) {}

  at(key: Key, ...deeper: Key[]): Stored {
    const { file, start, end } = this.whole;
    const member = this.slot.member(key)?.read() ?? new Node(undefined, file, start, end);
    return deeper.reduce((parent, next) => parent.at(next), member);
  }

  items(): Stored[] {
    return this.slot.elements().map((slot) => slot.read());
  }

  ref(): Ref {
    return this.whole;
  }
}
