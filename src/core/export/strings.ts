import { isObject } from '../source/node';

/** Far below what the stack bears, here and in `JSON.stringify`. */
const MAX_DEPTH = 200;
const TOO_DEEP = '(nested too deeply to export)';

/**
 * A copy of a JSON value with `change` applied to each string, key and number, always in the same order.
 * It also gets the name that a value stands under: in `{ name, value }`, the one beside it.
 */
export function mapStrings(
  value: unknown,
  change: (text: string, name: string) => string,
  name = '',
  depth = 0,
): unknown {
  if (typeof value === 'string') return change(value, name);
  if (typeof value === 'number') {
    const changed = change(String(value), name);
    return changed === String(value) ? value : changed;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (depth >= MAX_DEPTH) return TOO_DEEP;
  if (!isObject(value)) return (value as unknown[]).map((item) => mapStrings(item, change, name, depth + 1));
  const keys = new UniqueNames();
  const label = [value.name, value.key, name].find((each) => typeof each === 'string') ?? '';
  const nameOf = (key: string): string => (/^(?:string)?value$/i.test(key) ? label : key);
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [
      keys.take(change(key, '')),
      mapStrings(member, change, nameOf(key), depth + 1),
    ]),
  );
}

/** Keeps names apart that are equal, or that masking has made so: `id`, `id-2`, `id-3`. */
export class UniqueNames {
  private readonly uses = new Map<string, number>();

  take(wanted: string): string {
    let name = wanted;
    for (let use = this.uses.get(wanted) ?? 0; this.uses.has(name); this.uses.set(wanted, use))
      name = `${wanted}-${++use}`;
    this.uses.set(name, 1);
    return name;
  }
}
