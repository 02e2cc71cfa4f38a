import type { Failure } from '../../model/observations';
import type { Ref } from '../../source/node';
import type { Report, RuleContext } from '../rule';
import type { History, RequestFacts } from './history';
import type { Provider } from './providers';

/** A provider's message, made fit for matching. */
export interface Wording {
  /** Without quotes and escapes, which each gateway on the way adds to. */
  text: string;
  /** Its words that could be ids. */
  words: ReadonlySet<string>;
  /** It names a call or an item, so it is about that one and no other. */
  namesAnId: boolean;
}

/** For a request that is judged although nothing has refused it. */
export const NO_REFUSAL: Wording = { text: '', words: new Set(), namesAnId: false };

export interface Refusal extends Wording {
  failure: Failure;
  /** The id of its event. */
  at: number;
  /** The demands that it words, and who words them so. */
  demands: ReadonlyMap<Demand, Provider>;
}

/** Its message says only what is wrong, and has no full stop: who refuses it is added. */
export type Breach = Pick<Report, 'ref' | 'event' | 'message' | 'related' | 'remedy'>;

/** One thing that providers ask of a history. */
export interface Demand {
  /** The rule that reports a breach. */
  rule: string;
  wordings: Partial<Record<Provider, RegExp>>;
  /** Whether a request is held to it although no refusal names it. */
  binds?: (request: RequestFacts) => boolean;
  /** Without it, the rule finds the breach in any trace, and a refusal is only linked to it. */
  breaches?: (history: History, refusal: Wording) => Iterable<Breach>;
  /** It is about a call and its result, whose faults one refusal may word from either side. */
  isPairing?: boolean;
}

export function needsRequestOrRefusal({ trace }: RuleContext): string | null {
  const { requests, failures } = trace.facts.saw;
  return requests.length > 0 || failures.unusual.length > 0
    ? null
    : 'The trace holds no request, and a log is judged only once a provider has refused its history.';
}

/** How many further places with one fault a finding links, which leaves room for its refusals. */
export const MAX_LINKED = 4;

/** One finding for all the blocks that one cause has spoilt. */
export function droppingAll(blocks: readonly { ref: Ref; token: Ref }[], message: string, what: string): Breach[] {
  return blocks.slice(0, 1).map(({ token }) => ({
    ref: token,
    message: blocks.length > 1 ? `${message} (one of ${blocks.length})` : message,
    related: blocks.slice(1, MAX_LINKED + 1).map((other) => ({ ref: other.token, message: 'The same again' })),
    remedy: { kind: 'drop', what, targets: blocks.map(({ ref }) => ref) },
  }));
}
