import type { Node } from '../../source/node';

/** Reads what a request adds to the `repeated` messages that are shown already. Loading may pause after each. */
export function* readNewMessages(
  messages: Iterable<Node>,
  repeated: number,
  read: (message: Node) => void,
): Iterable<void> {
  let position = 0;
  for (const message of messages) {
    if (position++ >= repeated) read(message);
    yield;
  }
}
