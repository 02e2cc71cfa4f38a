import type { Node } from '../../source/node';

/** A pause passes through every generator above, which takes as long as reading a short message. */
const BYTES_PER_PAUSE = 4096;

/** Reads what a request adds to the `repeated` messages that are shown already. Loading may pause between them. */
export function* readNewMessages(
  messages: Iterable<Node>,
  repeated: number,
  read: (message: Node) => void,
): Iterable<void> {
  let position = 0;
  let pausedAt = 0;
  for (const message of messages) {
    if (position++ >= repeated) read(message);
    if (message.end - pausedAt < BYTES_PER_PAUSE) continue;
    pausedAt = message.end;
    yield;
  }
}
