import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type Mutant, type MutationName, MUTATIONS, Specimen } from '../../support/mutations';
import { formatSamples, read, type Reading, sampleText } from '../../support/traces';

const SEED = 20_260_101;
const SHARES = fc.sample(fc.integer({ min: 0, max: 99 }), { seed: SEED, numRuns: 4 }).map((percent) => percent / 100);

interface Expectation {
  /** The one rule that must fire. Without it, the mutation may be harmless, but must not cascade. */
  rule?: string;
  /** Formats or samples in which it rightly reads otherwise; null for no finding. */
  except?: Record<string, string | null>;
  /** The event that the finding must be on. */
  on?: 'call' | 'result';
}

/** These logs may write a record again, and readers pass over the replay. */
const REPLAYING = { 'claude-code': null, 'copilot-cli': null, pi: null };
/** An item's closing line tells the whole call, so it needs no opening line. So it is in Cursor's stream. */
const SELF_CONTAINED = 'codex-exec';
/** An event whose id is known is dropped. */
const ATIF_EVENTS = 'formats/atif.events.jsonl';

/** A record is a whole exchange: a later one repeats what is dropped, and a copy is a retry. */
const EXCHANGES = { 'proxy-log': null };

/** A stream to a page leaves some calls to the page, which sends their results in its next request. */
const PAGE_STREAMS = { 'ag-ui': null, 'formats/ai-sdk.sse': null };
/** Each state repeats every message so far. */
const GRAPH_STREAM = 'formats/langchain-stream.jsonl';

const EXPECTED: Record<MutationName, Expectation> = {
  'drop a record': {},
  'duplicate a record': {},
  'swap two records': {},
  'drop a result': {
    rule: 'unanswered-call',
    on: 'call',
    except: { ...EXCHANGES, ...PAGE_STREAMS, [GRAPH_STREAM]: null },
  },
  // Copilot CLI repeats the whole call when the tool starts.
  'drop a call': {
    rule: 'orphan-result',
    on: 'result',
    except: {
      [GRAPH_STREAM]: null,
      'ag-ui': 'stream-order',
      ...EXCHANGES,
      [SELF_CONTAINED]: null,
      'cursor-stream': null,
      'copilot-cli': null,
    },
  },
  'duplicate a result': {
    rule: 'duplicate-result',
    on: 'result',
    except: {
      [GRAPH_STREAM]: null,
      ...REPLAYING,
      ...EXCHANGES,
      [ATIF_EVENTS]: null,
      'formats/pi.events.jsonl': 'duplicate-result',
    },
  },
  'duplicate a call': {
    rule: 'duplicate-call-id',
    on: 'call',
    // In pi's sample the copy is a block of the same record, which is no replay.
    except: {
      [GRAPH_STREAM]: 'invalid-arguments',
      'formats/ai-sdk.sse': null,
      ...EXCHANGES,
      [ATIF_EVENTS]: null,
      'claude-code': null,
      'claude-stream': null,
      codex: null,
      [SELF_CONTAINED]: null,
    },
  },
  "alter a result's id": {
    rule: 'orphan-result',
    on: 'result',
    // OpenHands' observation names its action too.
    except: { [SELF_CONTAINED]: 'unanswered-call', 'cursor-stream': 'unanswered-call', 'formats/openhands.json': null },
  },
  // A mapping takes a number as an id.
  "alter the type of a call's id": { rule: 'invalid-field', except: { 'agent-events': 'orphan-result' } },
  'alter the last fragment of arguments': {
    rule: 'invalid-arguments',
    on: 'call',
    // A Responses stream repeats the whole arguments, and a script's faults are info.
    except: { 'openai-responses': 'fragments-mismatch', 'conformance-case': null },
  },
  'cut a stream short': { rule: 'stream-incomplete', except: { 'conformance-case': 'truncated-file' } },
  'plant a key': { rule: 'secret-exposed' },
  'plant half an emoji': { rule: 'lone-surrogate' },
  'tear a record': { rule: 'invalid-json' },
  'tear the file': { rule: 'truncated-file' },
};

/** A record may hold parallel calls, and then each gets its own finding of the one rule. */
function expectNoCascade({ problems, findings }: Reading, { site }: Mutant): void {
  if (problems.length < 2) return;
  expect([...new Set(problems)], site).toEqual([expect.stringMatching(/-call|-result/)]);
  expect(new Set(findings.map(({ event }) => event)).size, site).toBe(findings.length);
}

function expectPlace({ trace, findings }: Reading, { site, callId, line }: Mutant, on: Expectation['on']): void {
  const finding = findings.find(({ severity }) => severity !== 'info')!;
  const event = finding.event === null ? undefined : trace.events[finding.event];
  if (on === 'call') expect(event, site).toMatchObject({ kind: 'call', callId });
  if (on === 'result')
    expect([event?.kind, finding.message], site).toEqual(['result', expect.stringContaining(callId!)]);
  if (line !== undefined) expect(finding.location.line, site).toBe(line);
}

const planted = new Set<string>();

describe.each(formatSamples())('%s', (sample) => {
  const specimen = new Specimen(sampleText(sample));
  const mutations = (Object.keys(MUTATIONS) as MutationName[])
    .map((name) => {
      const mutants = SHARES.flatMap((share) => MUTATIONS[name](specimen, share));
      return { name, mutants: [...new Map(mutants.map((mutant) => [mutant.text, mutant])).values()] };
    })
    .filter(({ mutants }) => mutants.length > 0);
  for (const { name } of mutations) planted.add(name);

  test.each(mutations)('$name', ({ name, mutants }) => {
    const { rule, except = {}, on } = EXPECTED[name];
    const { format } = specimen.trace;
    const exception = [sample, format].find((key) => key in except);
    const wanted = exception ? except[exception] : rule;
    for (const mutant of mutants) {
      const reading = read(mutant.text);
      if (wanted === undefined) expectNoCascade(reading, mutant);
      else expect(reading.problems, mutant.site).toEqual(wanted === null ? [] : [wanted]);
      if (wanted && wanted === rule) expectPlace(reading, mutant, on);
    }
  });
});

test('every mutation finds a place in some sample', () => {
  expect([...planted].sort()).toEqual(Object.keys(MUTATIONS).sort());
});
