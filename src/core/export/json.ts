// Indented JSON in pieces, so that no list is ever held whole.
import { toJson } from '../display/text';
import { mapStrings } from './strings';

/** The file sets how deep sub-agents go, and indentation would grow with the square of it. */
const MAX_INDENT = 32;

/** An object whose members are made as they are written. Those that are undefined are left out. */
export class LazyJson {
  constructor(
    readonly members: Iterable<readonly [string | null, unknown], void>,
    readonly brackets = '{}',
  ) {}
}

export function lazyObject(members: object): LazyJson {
  return new LazyJson(Object.entries(members));
}

/** A list whose items are made as they are written. */
export function lazyList<T>(items: Iterable<T>, write: (item: T) => unknown): LazyJson {
  function* members(): Iterable<readonly [null, unknown], void> {
    for (const item of items) yield [null, write(item)];
  }
  return new LazyJson(members(), '[]');
}

interface Level {
  entries: Iterator<readonly [string | null, unknown], void>;
  closer: string;
  isEmpty: boolean;
}

export function* jsonPieces(root: LazyJson): Iterable<string> {
  const stack: Level[] = [];
  const newline = (): string => `\n${' '.repeat(Math.min(stack.length * 2, MAX_INDENT))}`;
  const begin = (value: unknown): string => {
    // Half a character is no valid Unicode, and strict parsers refuse it.
    if (!(value instanceof LazyJson))
      return toJson(mapStrings(value, (text) => text.toWellFormed())).replaceAll('\n', newline());
    stack.push({ entries: value.members[Symbol.iterator](), closer: value.brackets.charAt(1), isEmpty: true });
    return value.brackets.charAt(0);
  };

  yield begin(root);
  for (let level; (level = stack.at(-1));) {
    const { done, value: entry } = level.entries.next();
    if (done) {
      stack.pop();
      yield (level.isEmpty ? '' : newline()) + level.closer;
    } else if (entry[1] !== undefined) {
      const opening = (level.isEmpty ? '' : ',') + newline() + (entry[0] === null ? '' : `"${entry[0]}": `);
      level.isEmpty = false;
      yield opening + begin(entry[1]);
    }
  }
  yield '\n';
}
