// Which session a copy says that it is.
import { basename } from 'node:path';
import type { Mending } from '../formats/mending/mending';
import type { Edit } from '../source/edited';
import type { SourceFile } from '../source/file';
import { findLayout } from '../source/layout';
import { LineFramer } from '../source/lines';
import type { Node } from '../source/node';

const OPENING_BYTES = 64 * 1024;

/** The first records of a log. */
export function openingOf(file: SourceFile): Node[] {
  const layout = findLayout(file.bytes, OPENING_BYTES);
  const records: Node[] = [];
  const sink = { record: (node: Node) => void records.push(node), damage: () => undefined };
  if (layout?.kind === 'lines') new LineFramer(file, layout.start, sink, layout).read(OPENING_BYTES);
  return records;
}

/** What makes a copy a session of its own, for an agent that also looks inside the file. */
export function editsOfIdentity(copy: SourceFile, mending: Mending | undefined): Edit[] {
  const [header] = mending?.identityFor ? openingOf(copy) : [];
  if (!header) return [];
  return (mending?.identityFor?.(header.value, basename(copy.path)) ?? [])
    .map(({ path, value }) => ({
      ...copy.spanOf(path.reduce((node, key) => node.at(key), header).ref()),
      bytes: Buffer.from(JSON.stringify(value)),
    }))
    .sort((a, b) => a.start - b.start);
}
