import type { Builder } from '../model/builder';
import type { Traits } from '../model/trace';
import type { JsonDocument } from '../source/document';
import type { Head } from '../source/head';
import type { Node } from '../source/node';

export interface ReadContext {
  readonly builder: Builder;
  readonly head: Head;
  /** For finding the files that belong with this one. */
  readonly path: string;
  /** The file is read as a sub-agent's, beneath another trace. */
  readonly isLinked: boolean;
}

export interface RecordReader {
  /** Takes each line, event or array element in turn. */
  record(node: Node): void;
  /**
   * Only for a reader that must see the end before it can tell. Without it, the model is right after every record,
   * and a growing file is read on from where it ended; with it, the file is read again from the start.
   */
  finish?(): void;
}

export interface Format {
  readonly id: string;
  readonly label: string;
  readonly traits: Traits;
  /** Cheap, and never throws. The first format in the list that says yes reads the file. */
  recognise(head: Head): boolean;
  /** False for a file that is readable but no run, such as a prompt: the editor then only offers its button. */
  opensItself?(head: Head): boolean;
  /**
   * Reads a file that is one JSON object. It yields after each element, so that loading can pause.
   * Members that it doesn't take are shown as notes.
   */
  readDocument?: (document: JsonDocument, context: ReadContext) => Iterable<void>;
  /** Reads every other layout, and a document too if there is no `readDocument`. */
  readRecords?: (context: ReadContext) => RecordReader;
}
