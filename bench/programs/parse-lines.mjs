// The baseline for JSON Lines: JSON.parse of each line, through one reused buffer, keeping nothing.
import { openSync, readSync } from 'node:fs';

const descriptor = openSync(process.argv[2] ?? '', 'r');
const store = Buffer.allocUnsafe(4 * 2 ** 20);
let position = 0;
for (;;) {
  const chunk = store.subarray(0, readSync(descriptor, store, 0, store.length, position));
  if (chunk.length === 0) break;
  let start = 0;
  for (let end = chunk.indexOf(0x0a); end >= 0; end = chunk.indexOf(0x0a, start)) {
    JSON.parse(chunk.toString('utf8', start, end));
    start = end + 1;
  }
  if (start === 0) throw new Error('A line is longer than the buffer.');
  position += start;
}
