// A test's input, and what a run must record for the test to be judged by it.
import type { Ref } from '../source/node';
import type { Round } from './events';
import type { Trace } from './trace';

export type Claim = { kind: 'requests'; limit: number } | { kind: 'file'; path: string; exists: boolean };

/** One thing that must be true of a run. */
export interface Expectation {
  name: string;
  /** The declared value. */
  ref: Ref;
  /** Null if the declaration is faulty, which its reader reports. */
  claim: Claim | null;
}

export interface Script {
  /** The scripted answer to each request, in order. */
  requests: Round[];
  expectations: Expectation[];
  /** Where the format keeps the recorded run that belongs to this file. It may not exist. */
  recordingPath: string | null;
  /** The run that it is judged by, once that has been read. */
  recording?: { path: string; run: Trace } | { path: string; failure: string };
}

/** What a harness noted after the run. A part is null until the file has told it. */
export interface Aftermath {
  /** Unlike the rounds, this counts requests that were refused. */
  requests: { count: number; ref: Ref } | null;
  /** Every file of the workspace, by its relative path. */
  workspace: { files: Map<string, Ref>; ref: Ref } | null;
}
