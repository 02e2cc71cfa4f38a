import { Node, type Ref } from '../source/node';
import { type Breach, droppingAll } from './demands/demand';
import type { History } from './demands/history';
import type { Rule } from './rule';
import { holderOf } from './support/holder';

const MAX_MARKS = 4;

/** In the order in which the provider reads them. */
function marksOf({ messages, request }: History): Ref[] {
  if (!request) return [];
  const tools = [...request.body.at('tools').items(), ...request.body.at('toolConfig', 'tools').items()];
  const onTools = tools.map((tool) => tool.first('cache_control', 'cachePoint')).filter(({ exists }) => exists);
  return [...onTools.map((mark) => mark.ref()), ...messages.flatMap(({ cacheMarks }) => cacheMarks)];
}

export function lateLongMarks(history: History): Breach[] {
  const lifetimes = marksOf(history).map((mark) => ({ mark, ttl: Node.from(mark).at('ttl') }));
  const index = lifetimes.findIndex(({ ttl }) => ttl.value !== '1h');
  const short = lifetimes[index];
  if (!short) return [];
  const late = lifetimes.slice(index).filter(({ ttl }) => ttl.value === '1h');
  const places = late.map(({ ttl }) => ({ ref: ttl.ref(), token: ttl.ref() }));
  return droppingAll(places, 'This one-hour cache mark comes after a five-minute one', 'the longer lifetime').map(
    (breach) => ({ ...breach, related: [{ ref: short.mark, message: 'The five-minute mark' }] }),
  );
}

export function surplusMarks(history: History): Breach[] {
  const marks = marksOf(history);
  const excess = marks.slice(MAX_MARKS);
  // Bedrock's mark is a block of its own, which must go whole.
  const targets = excess.map((ref) => (ref.path.key === 'cachePoint' ? holderOf(ref) : ref));
  return excess.slice(0, 1).map((ref) => ({
    ref,
    message: `This is the fifth of ${marks.length} cache marks, and ${MAX_MARKS} are allowed`,
    related: marks.slice(0, MAX_MARKS).map((mark, index) => ({ ref: mark, message: `Mark ${index + 1}` })),
    remedy: { kind: 'drop', what: excess.length > 1 ? 'the marks after the fourth' : 'the fifth cache mark', targets },
  }));
}

export const excessCacheMarks: Rule = {
  id: 'excess-cache-marks',
  severity: 'error',
  label: 'A request has at most four cache marks, the longer-lived first',
  help: {
    meaning:
      'A request to Claude has more than four cache marks across its tools, system prompt and messages, or a one-hour mark after a five-minute one.',
    cause: 'Marks of earlier turns stayed in the history, or both the client and a gateway add their own.',
    fix: 'Turn off caching in either the client or the gateway. In a harness, take the old marks off before adding new ones.',
    repair: 'A repair drops the marks after the fourth.',
  },
  cannotJudge: ({ trace }) => (trace.facts.saw.requests.length > 0 ? null : 'The trace holds no request.'),
};
