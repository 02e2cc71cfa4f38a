import type { Builder } from '../model/builder';
import type { Link, Traits } from '../model/trace';
import type { Decoder } from '../source/decoders';
import type { JsonDocument } from '../source/document';
import type { Head } from '../source/head';
import type { Node } from '../source/node';
import type { Discovery } from './discovery';
import type { Mending } from './mending/mending';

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

/** The path of a sub-agent's file, or null. It is asked again while the trace grows. */
export type LinkFinder = (link: Link) => string | null;

export interface Format {
  readonly id: string;
  readonly label: string;
  readonly traits: Traits;
  /** Cheap, and never throws. The first format in the list that says yes reads the file. */
  recognise(head: Head): boolean;
  /** It also fits the first records of files that turn out to be in another format. */
  readonly isFallback?: boolean;
  /** False for a file that is readable but no run, such as a prompt: the editor then only offers its button. */
  opensItself?(head: Head): boolean;
  /**
   * Reads a file that is one JSON object. It yields after each element, so that loading can pause.
   * Members that it doesn't take are shown as notes.
   */
  readDocument?: (document: JsonDocument, context: ReadContext) => Iterable<void>;
  /** Reads every other layout, and a document too if there is no `readDocument`. */
  readRecords?: (context: ReadContext) => RecordReader;
  /**
   * Gives a line's record without what the reader never looks at, or null. It may change the record. A second thread
   * runs it on a large file, so `ahead/main.ts` must import it.
   */
  readonly abridge?: Decoder;
  /** Called once for each file that has links, so the finder may keep a cache. */
  linkFinder?(path: string): LinkFinder;
  /** For a producer that keeps its logs in folders of its own. */
  readonly discovery?: Discovery;
  /** For a history that an agent resumes or a provider is sent. */
  readonly mending?: Mending;
}
