import { numberOf } from '../source/node';
import type { Format } from './format';
import { mappedBy } from './mapped';
import type { Mapping } from './mapped/mapping';

const MAPPING: Mapping = {
  kind: 'type',
  time: 'time',
  run: 'run',
  events: [
    { as: 'note', when: 'agent-trace' },
    { as: 'prompt', when: 'prompt', text: 'text' },
    { as: 'request', when: 'request', model: 'model' },
    { as: 'reasoning', when: 'reasoning', text: 'text', fragment: true },
    { as: 'answer', when: 'answer', text: 'text', fragment: true },
    { as: 'call', when: 'call', id: 'id', tool: 'tool', input: 'input' },
    { as: 'result', when: 'result', id: 'id', output: 'output', error: 'error', duration: 'duration_ms' },
    {
      as: 'usage',
      when: 'usage',
      inputTokens: 'input_tokens',
      outputTokens: 'output_tokens',
      cacheReadTokens: 'cache_read_tokens',
      cacheWriteTokens: 'cache_write_tokens',
      cost: 'cost_usd',
      duration: 'duration_ms',
      stop: 'stop',
    },
    { as: 'end', when: 'end', error: 'error' },
  ],
};

/** The least that a new harness can write to get every view. */
export const agentEvents: Format = {
  id: 'agent-events',
  label: 'Agent events',
  traits: { cacheAccounting: 'included' },
  recognise: ({ root }) => root.type === 'agent-trace' && numberOf(root.version) === 1,
  ...mappedBy(MAPPING),
};
