import type { Breach } from './demands/demand';
import type { History } from './demands/history';
import type { Rule } from './rule';

const MAX_MARKS = 4;

export function surplusMarks({ messages, request }: History): Breach[] {
  if (!request) return [];
  const tools = [...request.body.at('tools').items(), ...request.body.at('toolConfig', 'tools').items()];
  const onTools = tools.map((tool) => tool.first('cache_control', 'cachePoint')).filter(({ exists }) => exists);
  const marks = [...onTools.map((mark) => mark.ref()), ...messages.flatMap(({ cacheMarks }) => cacheMarks)];
  const excess = marks.slice(MAX_MARKS);
  // Bedrock's mark is a block of its own, which must go whole.
  const targets = excess.map((ref) =>
    ref.path.key === 'cachePoint' ? { ...ref, path: ref.path.parent ?? ref.path } : ref,
  );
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
  label: 'A request has at most four cache marks',
  help: {
    meaning: 'A request to Claude has more than four cache marks across its tools, system prompt and messages.',
    cause: 'Marks of earlier turns stayed in the history, or both the client and a gateway add their own.',
    fix: 'Turn off caching in either the client or the gateway. In a harness, take the old marks off before adding new ones.',
  },
  cannotJudge: ({ trace }) => (trace.facts.saw.requests.length > 0 ? null : 'The trace holds no request.'),
};
