import * as z from 'zod';
import type { Builder } from '../../model/builder';
import type { Round } from '../../model/events';
import type { JsonDocument } from '../../source/document';
import type { Node } from '../../source/node';
import type { Format, ReadContext } from '../format';
import { readProviderError } from '../dialects/anthropic/response';
import { AnthropicStream } from '../dialects/anthropic/stream';
import { validate } from '../shared/validate';
import { readInvariants } from './invariants';
import { readSetting } from './setting';

const stepSchema = z.object({ events: z.array(z.unknown()) });
const CASE_SUFFIX = /\.case\.json$/;

function readRefusal(builder: Builder, step: Node): Round {
  const round = builder.round(step, { noun: 'Response' });
  const error = step.at('request_error');
  readProviderError(builder, error, error);
  builder.turn.responseEnded(round, 'failed');
  return round;
}

/** Reads the answer to one request, and returns its round. */
function readStep(builder: Builder, step: Node): Round {
  if (step.at('request_error').string !== undefined) return readRefusal(builder, step);
  const { rounds } = builder.trace;
  const position = rounds.length;
  const events = step.at('events').items();
  const stream = new AnthropicStream(builder, { expectsResults: false });
  const opensNoStream = !events.some((event) =>
    /^(?:message_start|message_delta|content_block_)/.test(event.at('type').string ?? ''),
  );
  if (opensNoStream) builder.round(step, { noun: 'Response' });
  for (const event of events) stream.event(event);

  const round = rounds[position] ?? builder.round(step, { noun: 'Response' });
  round.alsoAt(step.ref());
  validate(builder, step, stepSchema, 'script step', round);
  if (opensNoStream && events.some((event) => event.at('type').value === 'error'))
    builder.turn.responseEnded(round, 'failed');
  if (step.at('then').value === 'hang') {
    builder.marker(step.at('then'), 'interruption', 'The stream stalls here for good');
    stream.end('interrupted');
  } else stream.cutOff();
  return round;
}

function* readCase(document: JsonDocument, { builder, path }: ReadContext): Iterable<void> {
  const { trace } = builder;
  builder.pairBy({ allowsOrphans: true });
  trace.sections.push(...readSetting(builder, document));
  const model = document.get('model').string;
  if (model) trace.models.add(model);
  const prompt = document.get('user_message');
  if (prompt.string !== undefined) builder.user(prompt, prompt);

  const requests: Round[] = [];
  for (const step of document.items('provider_script')) {
    requests.push(readStep(builder, step));
    yield;
  }
  if (requests.length === 0) {
    const expected = 'a list of at least one step';
    builder.saw.badField(document.get('provider_script'), { holder: 'case', field: 'provider_script', expected });
  }

  trace.script = {
    requests,
    ...readInvariants(builder, document.get('invariants')),
    recordingPath: CASE_SUFFIX.test(path) ? path.replace(CASE_SUFFIX, '.golden.jsonl') : null,
  };
  // How the last scripted response ends says nothing of how a run would.
  builder.turn.stated('unknown');
  trace.usageNotes.add('These figures are scripted, and include responses that a run may never ask for.');
}

/** The input of one of Codewhale's conformance tests: scripted responses, and what must hold after them. */
export const conformanceCase: Format = {
  id: 'conformance-case',
  label: 'conformance case',
  traits: { cacheAccounting: 'unknown', scripted: true },
  // The prompt family of cases has the same name and settings, but no script.
  recognise: ({ root }) => Array.isArray(root.provider_script) || ('provider_script' in root && 'user_message' in root),
  readDocument: readCase,
};
