import * as z from 'zod';
import { oneLine, quote } from '../../display/text';
import type { Builder } from '../../model/builder';
import { isObject, type Key, type Node, type Ref } from '../../source/node';
import type { RecordReader } from '../format';
import { validateOrShow } from '../shared/validate';
import { isSession, SessionReader } from './session';
import { Slot } from './stored';

const Kind = { initial: 0, set: 1, push: 2, delete: 3 } as const;
const VERBS = new Map<unknown, string>([
  [Kind.set, 'Set'],
  [Kind.push, 'Added to'],
  [Kind.delete, 'Deleted'],
]);
/** Real paths have up to four keys, and each key costs a scan of its value. */
const MAX_PATH_KEYS = 32;

const editSchema = z.object({
  kind: z.number(),
  k: z
    .array(z.union([z.string(), z.int().nonnegative()]))
    .min(1)
    .max(MAX_PATH_KEYS),
  i: z.int().nonnegative().nullish(),
});
type Edit = z.infer<typeof editSchema>;

function put(parent: Slot, key: Key, slot: Slot | null): boolean {
  const members = parent.open();
  if (members instanceof Map) {
    if (slot) members.set(String(key), slot);
    else members.delete(String(key));
    return true;
  }
  if (!members || typeof key !== 'number' || key > members.length) return false;
  if (slot) members[key] = slot;
  return slot !== null;
}

/** Replays a JSON Lines session. The state is made of places, so each value still leads to the line that wrote it. */
export class EditLog implements RecordReader {
  private state: Slot | null = null;
  /** After a loss, an edit that finds no target is only its consequence. */
  private hasLostEdits = false;
  private readonly notes: { ref: Ref; label: string }[] = [];

  constructor(private readonly builder: Builder) {}

  record(node: Node): void {
    const kind = node.at('kind').number;
    if (kind === Kind.initial && isObject(node.at('v').value)) this.start(node, node.at('v'));
    else if (isSession(node.value)) this.start(node, node);
    else if (VERBS.has(kind)) this.edit(node);
    else {
      this.builder.passOver(node);
      this.notes.push({ ref: node.ref(), label: 'Record of an unknown kind' });
    }
  }

  finish(): void {
    const { builder, state } = this;
    if (state) {
      const session = new SessionReader(builder);
      for (const request of state.member('requests')?.elements() ?? []) session.request(request.read());
      const fields = state.read();
      session.describe((key) => fields.at(key));
    }
    builder.clock.now = null;
    for (const { ref, label } of this.notes) builder.note(ref, label);
  }

  private start(record: Node, state: Node): void {
    this.state = Slot.of(state);
    this.notes.push({ ref: record.ref(), label: 'Session as first saved' });
  }

  private edit(node: Node): void {
    const { builder } = this;
    const edit = validateOrShow(builder, node, editSchema, 'edit');
    if (!edit) {
      this.hasLostEdits = true;
      return;
    }
    const name = edit.k.findLast((key) => typeof key === 'string') ?? '';
    this.notes.push({ ref: node.ref(), label: builder.trace.intern(oneLine(`${VERBS.get(edit.kind)} ${name}`, 60)) });

    const unsafe = edit.k.indexOf('__proto__');
    if (unsafe >= 0) {
      this.refuse(node.at('k', unsafe), 'k', 'a key that a session can have; the edit was not applied');
      return;
    }
    const state = (this.state ??= this.startWithoutState(node));
    if (this.apply(state, edit, node) || this.hasLostEdits || builder.trace.damage.length > 0) return;
    this.hasLostEdits = true;
    this.refuse(
      node.at('k'),
      'k',
      `a path in the session so far; ${quote(edit.k.join('.'))} is none, so the edit was not applied`,
    );
  }

  private refuse(token: Node, field: string, expected: string): void {
    this.builder.saw.badField(token, { holder: 'edit', field, expected });
  }

  private startWithoutState(edit: Node): Slot {
    this.hasLostEdits = true;
    const expected = '0, since a log opens with its initial state; earlier requests may be missing';
    if (this.builder.trace.damage.length === 0) this.refuse(edit.at('kind'), 'kind', expected);
    const ref = edit.ref();
    return new Slot(ref.file, ref, new Map());
  }

  private apply(state: Slot, { kind, k: path, i: length }: Edit, node: Node): boolean {
    const key = path.at(-1) ?? '';
    const parent = path.slice(0, -1).reduce<Slot | undefined>((slot, next) => slot?.member(next), state);
    const value = node.at('v');
    if (!parent) return false;
    // VS Code sets a field to undefined by leaving out `v`.
    if (kind !== Kind.push) return put(parent, key, kind === Kind.set && value.exists ? Slot.of(value) : null);

    const ref = node.ref();
    if (!parent.member(key)?.open()) put(parent, key, new Slot(ref.file, ref, []));
    const list = parent.member(key)?.open();
    if (!Array.isArray(list) || (value.exists && !Array.isArray(value.value))) return false;
    list.length = Math.min(list.length, length ?? Infinity);
    if (value.exists) for (const item of Slot.of(value).elements()) list.push(item);
    return true;
  }
}
