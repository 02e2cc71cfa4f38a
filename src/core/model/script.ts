// A test's input, and what a run must record for the test to be judged by it.
import type { Ref } from '../source/node';
import type { Round } from './events';
import type { Observation } from './observations';

export type Claim = { kind: 'requests'; limit: number } | { kind: 'file'; path: string; exists: boolean };

/** One thing that must be true of a run. */
export interface Expectation {
  name: string;
  /** The declared value. */
  ref: Ref;
  /** Null if the declaration is among the script's `misdeclared`. */
  claim: Claim | null;
}

/** A declaration that can't be read: its name is none of those `known`, or what was `found` is not what is `expected`. */
export type Misdeclared = Observation & { name: string } & ({ known: string[] } | { found: string; expected: string });

export interface Script {
  /** The scripted answer to each request, in order. */
  requests: Round[];
  expectations: Expectation[];
  misdeclared: Misdeclared[];
  /** Where the format keeps the recorded run that belongs to this file. It may not exist. */
  recordingPath: string | null;
}

/** What a harness noted after the run. A part is null until the file has told it. */
export interface FinalState {
  /** Unlike the rounds, this counts requests that were refused. */
  requests: { count: number; ref: Ref } | null;
  /** Every file of the workspace, by its relative path. */
  workspace: { files: Map<string, Ref>; ref: Ref } | null;
}
