// What would mend a finding, as plain data. A rule names it; `core/repair` and the format turn it into byte edits.
import type { Ref } from '../source/node';

/** The length of the id that `rename-call` gives. */
export const NEW_CALL_ID_LENGTH = 29;

export type Remedy =
  /** Gives a call a result that says it was interrupted. `call` is the call's block or item. */
  | { kind: 'answer-call'; call: Ref; callId: string | null; name: string }
  /** Puts a result where it is due, after its call. */
  | { kind: 'move-result'; result: Ref; call: Ref }
  /**
   * Takes out blocks, items, members or whole records. A message that is left empty goes too, and the children of a
   * record get its parent. `what` completes "Drop …": "the empty text block".
   */
  | { kind: 'drop'; what: string; targets: Ref[] }
  /** Writes a value, also of a member that is missing so far. `title` is a command: "Declare the image as image/jpeg". */
  | { kind: 'set'; title: string; targets: Ref[]; value: string | number | boolean | null }
  /** Gives a call an id that every provider accepts, wherever the file names it or only `within` some values. */
  | { kind: 'rename-call'; call: Ref; callId: string; within?: Ref[] }
  /** Gives a record an id of its own, which its children then name. */
  | { kind: 'renew-id'; id: Ref }
  /** Makes a block the first of its message. `what` completes "Move … to the front". */
  | { kind: 'move-first'; what: string; block: Ref }
  /** Puts a note in place of each image's block. `reason` completes "Image removed: …". */
  | { kind: 'replace-images'; images: Ref[]; reason: string }
  /** Points a parent id at the record before its own. */
  | { kind: 'relink'; parent: Ref }
  /** Removes the escapes of half a character. */
  | { kind: 'remove-half'; escapes: Ref[] }
  /** Starts a new line at the second of two records. */
  | { kind: 'part-records'; second: Ref }
  /** Takes out the bytes of a record that can't be read. */
  | { kind: 'drop-damage'; extent: Ref }
  /** Writes U+FFFD for bytes that are not UTF-8, as they are shown. */
  | { kind: 'replace-bytes'; first: Ref }
  /** Leaves only the prefix of a key, at each of its places. */
  | { kind: 'mask-key'; prefix: string; places: Ref[] };
