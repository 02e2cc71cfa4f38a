// Seeded damage to a trace: to its bytes, which tries the framing, and to its values, which tries the readers.
import { isObject } from '../../src/core/source/node';
import { eachRecord, SAVED_FORMS, type Shape } from './saved-forms';

/** A small generator (xorshift), so that a seed names one case for good. */
export class Dice {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  }

  below(bound: number): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return Math.floor(((Math.imul(this.state, 0x2545f491) >>> 0) / 2 ** 32) * bound);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }
}

const SPLINTERS = [
  ...'{}[]",:\\/\n\r\0 ',
  ...['/*', '*/', '//', '\n\n', '\ndata: ', '\nevent: error\n', '\n```\n', 'NaN', '\\ud83d', '\ufeff', '😀', '[DONE]'],
  '['.repeat(3000),
  '\0'.repeat(64),
].map((splinter) => Buffer.from(splinter));

const ODD_VALUES: unknown[] = [
  ...[null, true, false, 0, -1, 0.5, 2 ** 32, 2 ** 53, 1e308, -1e308, [], {}, [null], [[]], [{}], ['a'], [1]],
  ...['', ' ', '0', '-1', '1e999', '{', '[]', 'null', '__proto__', 'constructor', 'toString', '\ud83d', '../x', '\0'],
  ...['9'.repeat(400), '+275760-09-13T00:00:00Z', '0000-00-00T00:00:00Z'],
  { toString: null, valueOf: null },
  { length: 1e9 },
  JSON.parse('{"__proto__":{"type":"text"}}'),
];

export function damageBytes(bytes: Buffer, dice: Dice): Buffer {
  const at = dice.below(bytes.length + 1);
  const end = at + 1 + dice.below(dice.pick([1, 8, 200, 2000]));
  const around = (...middle: Buffer[]): Buffer[] => [bytes.subarray(0, at), ...middle, bytes.subarray(end)];
  const elsewhere = dice.below(bytes.length + 1);
  return Buffer.concat(
    dice.pick([
      [bytes.subarray(0, at)],
      [bytes.subarray(at)],
      around(),
      around(Buffer.from([dice.below(256)])),
      around(dice.pick(SPLINTERS)),
      around(dice.pick(SPLINTERS), bytes.subarray(at, end)),
      around(bytes.subarray(at, end), bytes.subarray(at, end)),
      around(bytes.subarray(elsewhere, elsewhere + end - at)),
    ]),
  );
}

interface Slot {
  parent: Record<string, unknown>;
  key: string;
}

function slotsOf(root: unknown): Slot[] {
  const slots: Slot[] = [];
  const values = [root];
  for (const value of values) {
    if (typeof value !== 'object' || value === null) continue;
    for (const [key, member] of Object.entries(value)) {
      slots.push({ parent: value as Slot['parent'], key });
      values.push(member);
    }
  }
  return slots;
}

function damageValue(records: unknown[], dice: Dice): void {
  const slots = slotsOf(records);
  if (slots.length === 0) return;
  const { parent, key } = dice.pick(slots);
  const copyOf = (slot: Slot): unknown => structuredClone(slot.parent[slot.key]);
  // Another place's value under the same name makes wrong ids, types and times that still look right.
  const namesakes = slots.filter((slot) => slot.key === key);
  const odd = dice.pick(ODD_VALUES);
  const list: unknown[] | null = Array.isArray(parent) ? parent : null;
  dice.pick([
    () => (parent[key] = structuredClone(odd)),
    () => (parent[key] = structuredClone(odd)),
    () => namesakes.forEach((slot) => (slot.parent[key] = structuredClone(odd))),
    () => (parent[key] = copyOf(dice.pick(namesakes))),
    () => (parent[key] = copyOf(dice.pick(slots))),
    () => (parent[key] = isObject(parent[key]) ? JSON.stringify(parent[key]) : [parent[key]]),
    () => (list ? list.splice(Number(key), 1) : Reflect.deleteProperty(parent, key)),
    () =>
      (list ?? records).splice(dice.below((list ?? records).length), 0, structuredClone(dice.pick(list ?? records))),
    () => (list ?? records).reverse(),
  ])();
}

export function damageValues(text: string, shape: Shape, dice: Dice): string {
  const records: unknown[] = [];
  eachRecord(text, shape, (json) => String(records.push(JSON.parse(json))));
  for (let count = 1 + dice.below(5); count > 0; count--) damageValue(records, dice);
  const indent = shape === 'document' ? 2 : 0;
  const written = records.map((record) => JSON.stringify(record, null, indent));
  return written.map((json) => (shape === 'sse' ? `data: ${json}\n\n` : `${json}\n`)).join('');
}

export function mutate(text: string, shape: Shape, dice: Dice): Buffer {
  if (dice.below(3) > 0) return Buffer.from(damageValues(text, shape, dice));
  const form = dice.below(2) ? dice.pick(Object.values(SAVED_FORMS)) : undefined;
  const written = form?.write(text, shape) ?? text;
  let bytes = form?.encode?.(written) ?? Buffer.from(written);
  for (let count = 1 + dice.below(3); count > 0; count--) bytes = damageBytes(bytes, dice);
  return bytes;
}
