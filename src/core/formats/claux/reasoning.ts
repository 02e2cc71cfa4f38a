import { holdsSecretPrefix } from '../../secrets/shapes';
import { quote } from '../../display/text';
import type { Builder } from '../../model/builder';
import { amend } from '../../model/events';
import { memberOf, type Node } from '../../source/node';

function textOfDetail(detail: unknown): unknown {
  return memberOf(detail, 'text') ?? memberOf(detail, 'summary');
}

function readableDetails(details: unknown): string[] {
  return Array.isArray(details) ? details.map(textOfDetail).filter((text) => typeof text === 'string') : [];
}

function joinPieces(pieces: unknown): string {
  return Array.isArray(pieces) ? pieces.join('') : '';
}

/** The detail in which the fragments stop agreeing with `text`, and how much of the text they had matched. */
function firstDifference(details: unknown[], text: string): { index: number; offset: number } {
  let offset = 0;
  for (const [index, detail] of details.entries()) {
    const piece = textOfDetail(detail);
    if (typeof piece !== 'string') continue;
    if (!text.startsWith(piece, offset)) return { index, offset };
    offset += piece.length;
  }
  return { index: details.length - 1, offset };
}

/** A block holds the merged text, the provider's fragments, or both. */
export function readReasoning(builder: Builder, block: Node): void {
  const text = block.at('text');
  const details = block.at('details');
  const pieces = details.via(readableDetails);
  const joined = pieces.via(joinPieces);
  const list: unknown[] = Array.isArray(details.value) ? details.value : [];

  const content = [text, joined].find((node) => node.string);
  const isEncrypted = !content && list.some((detail) => memberOf(detail, 'type') === 'reasoning.encrypted');
  const event = builder.reasoning(
    block,
    content ?? null,
    content ? undefined : { sealed: isEncrypted ? 'encrypted' : 'hidden' },
  );
  if (!joined.string || !Array.isArray(pieces.value)) return;
  amend(event, { pieces: { ref: pieces.ref(), count: pieces.value.length } });
  if (content === joined && holdsSecretPrefix(joined.string))
    builder.trace.facts.keyPrefixes.push({ event, fragment: 0 });

  // A summary need not say what the text says.
  if (!text.string || text.string === joined.string) return;
  if (!list.every((detail) => memberOf(detail, 'type') === 'reasoning.text')) return;
  const { index, offset } = firstDifference(list, text.string);
  builder.fault(
    'fragments-mismatch',
    details.at(index, 'text'),
    `The fragments stop adding up to the stored reasoning at character ${offset + 1}, where it reads ${quote(text.string.slice(offset), 30)}; some were lost or changed.`,
    { event, related: [{ ref: text.ref(), message: 'The stored text' }] },
  );
}
