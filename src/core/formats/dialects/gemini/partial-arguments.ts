import type { Builder } from '../../../model/builder';
import type { Call } from '../../../model/events';
import { constant, decoders, withArgs } from '../../../source/decoders';
import { type Key, type Node, valueAt } from '../../../source/node';

const PATH_STEP = /\[(\d+)\]|\[['"](.*?)['"]\]|\.([^.[]+)/g;

function valueOf(piece: unknown): unknown {
  const kinds = ['string', 'number', 'bool'];
  const values = kinds.map((kind) => valueAt(piece, `${kind}Value`) ?? valueAt(piece, `${kind}_value`));
  return values.find((value) => value !== undefined && value !== null) ?? null;
}

const AS = decoders('gemini-api', {
  /** A string is left open, as the next piece may carry it on. */
  jsonFragment(piece: unknown, lead: string) {
    const value = valueOf(piece);
    return lead + (typeof value === 'string' ? JSON.stringify(value).slice(1, -1) : JSON.stringify(value));
  },
});

/** Vertex streams arguments as values with their paths, in order. Each becomes a fragment of one JSON text. */
export class PartialArguments {
  private path: Key[] = [];
  private isInString = false;

  constructor(
    private readonly builder: Builder,
    private readonly call: Call,
  ) {}

  add(piece: Node, jsonPath: string): void {
    const path = [...jsonPath.matchAll(PATH_STEP)].map(([, index, quoted, name]) =>
      index ? Number(index) : (quoted ?? name ?? ''),
    );
    if (path.length === 0) return this.builder.missed(piece, this.call);
    const isString = typeof valueOf(piece.value) === 'string';
    const parting = path.findIndex((key, depth) => key !== this.path[depth]);
    let lead = '';
    if (parting >= 0 || !isString || !this.isInString) {
      const from = parting < 0 ? path.length - 1 : Math.min(parting, Math.max(0, this.path.length - 1));
      lead = this.closing(from + 1);
      for (const [depth, key] of [...path.entries()].slice(from)) {
        const opening = depth === from && this.path.length > 0 ? ',' : typeof key === 'number' ? '[' : '{';
        lead += opening + (typeof key === 'number' ? '' : `${JSON.stringify(key)}:`);
      }
      if (isString) lead += '"';
    }
    this.builder.append(this.call, piece.via(withArgs(AS.jsonFragment, lead)));
    [this.path, this.isInString] = [path, isString];
  }

  close(origin: Node): void {
    if (this.path.length > 0) this.builder.append(this.call, origin.via(constant(this.closing(0))));
  }

  /** What ends the last value, and the lists and objects around it down to `depth`. */
  private closing(depth: number): string {
    const brackets = this.path.slice(depth).map((key) => (typeof key === 'number' ? ']' : '}'));
    return (this.isInString ? '"' : '') + brackets.reverse().join('');
  }
}
