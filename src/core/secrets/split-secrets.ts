import { Fragments, readBody, readFragment } from '../model/body';
import type { Call, Entry } from '../model/events';
import type { Facts } from '../model/facts';
import type { Trace } from '../model/trace';
import type { Ref } from '../source/node';
import type { SeenSecret } from './byte-scan';
import { identityOf, sureKeys } from './keys';
import { MAX_PREFIX_LENGTH } from './shapes';

type SplitPrefix = Facts['keyPrefixes'][number];

interface FragmentText {
  ref: Ref;
  text: string;
}

/** Enough to tell any two keys apart. */
const FOLLOWING_LENGTH = 1024;

/** Reads fragments from `from` in one direction, until they hold `length` characters. */
function readPieces(refs: readonly Ref[], from: number, step: 1 | -1, length: number): FragmentText[] {
  const pieces: FragmentText[] = [];
  for (let index = from, read = 0, ref; read < length && (ref = refs[index]); index += step) {
    const text = readFragment(ref);
    pieces.push({ ref, text });
    read += text.length;
  }
  return pieces;
}

function secretsIn(event: Entry | Call, pieces: readonly FragmentText[], from: number): SeenSecret[] {
  const text = pieces.map((piece) => piece.text).join('');
  return sureKeys(text)
    .filter(({ start, prefix }) => start + prefix.length > from)
    .map((key) => {
      const { kind, prefix, start } = key;
      let pieceEnd = 0;
      const first = pieces.find((piece) => (pieceEnd += piece.text.length) > start);
      return { ref: first?.ref ?? event.ref, event, kind, prefix, identity: identityOf(text, key) };
    });
}

/** Secrets in merged texts, which no search of the bytes can see. Only fragments around a key's prefix are read again. */
export class SplitSecrets {
  private readonly settled = new Map<SplitPrefix, SeenSecret[]>();

  constructor(private readonly trace: Trace) {}

  all(): SeenSecret[] {
    return this.trace.facts.keyPrefixes.flatMap((prefix) => this.settled.get(prefix) ?? this.read(prefix));
  }

  private read(prefix: SplitPrefix): SeenSecret[] {
    const { event, fragment } = prefix;
    const body = event.kind === 'call' ? event.input : event.body;
    let secrets: SeenSecret[];
    if (body instanceof Fragments) {
      const before = readPieces(body.refs, fragment - 1, -1, MAX_PREFIX_LENGTH).reverse();
      const after = [
        ...readPieces(body.refs, fragment, 1, 1),
        ...readPieces(body.refs, fragment + 1, 1, FOLLOWING_LENGTH),
      ];
      secrets = secretsIn(event, [...before, ...after], before.map(({ text }) => text).join('').length);
      const mayGoOn = after.at(-1)?.ref === body.refs.at(-1) && this.trace.facts.openStreams.size > 0;
      if (mayGoOn) return secrets;
    } else {
      const text = readBody(body);
      const ref = event.extra?.pieces?.ref ?? event.ref;
      secrets = typeof text === 'string' ? secretsIn(event, [{ ref, text }], 0) : [];
    }
    this.settled.set(prefix, secrets);
    return secrets;
  }
}
