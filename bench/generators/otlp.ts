import { Random } from './random';
import { Text } from './text';

const SPANS_IN_A_LINE = 100;

function attributes(values: Record<string, string | number>): object[] {
  return Object.entries(values).map(([key, value]) => ({
    key,
    value: typeof value === 'string' ? { stringValue: value } : { intValue: String(value) },
  }));
}

/** Healthy synthetic traces as a collector's file exporter writes them: a batch of spans a line, each root last. */
export function* otlpLog(count: number, spansInATrace = count): Iterable<string> {
  const random = new Random(7);
  const text = new Text(random);
  const hexId = (length: number): string => random.token(length, '0123456789abcdef');
  let [traceId, rootId, now] = ['', '', Date.UTC(2026, 0, 5)];
  const span = (name: string, values: Record<string, string | number>): object => ({
    traceId,
    spanId: hexId(16),
    parentSpanId: rootId,
    name,
    kind: 1,
    startTimeUnixNano: `${++now}000000`,
    endTimeUnixNano: `${(now += random.between(1, 900))}000000`,
    attributes: attributes({ 'gen_ai.operation.name': name.split(' ')[0] ?? '', ...values }),
    status: {},
  });
  const line = (spans: object[]): string => {
    const resource = { attributes: attributes({ 'service.name': 'harbour' }) };
    return `${JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ scope: { name: 'synthetic' }, spans }] }] })}\n`;
  };
  const step = (): object[] => {
    const [id, input] = [`call_${random.token(12)}`, { path: text.path() }];
    const parts = [{ type: 'tool_call', id, name: 'read', arguments: input }];
    return [
      span('chat gpt-5.4', {
        'gen_ai.request.model': 'gpt-5.4',
        'gen_ai.usage.input_tokens': random.between(2000, 90_000),
        'gen_ai.usage.output_tokens': random.between(40, 900),
        'gen_ai.output.messages': JSON.stringify([{ role: 'assistant', parts, finish_reason: 'tool_call' }]),
      }),
      span('execute_tool read', {
        'gen_ai.tool.name': 'read',
        'gen_ai.tool.call.id': id,
        'gen_ai.tool.call.arguments': JSON.stringify(input),
        'gen_ai.tool.call.result': text.code(220),
      }),
    ];
  };

  const batch: object[] = [];
  for (let written = 0; written < count; written += spansInATrace) {
    [traceId, rootId] = [hexId(32), hexId(16)];
    const root = { spanId: rootId, parentSpanId: '', startTimeUnixNano: `${now}000000` };
    for (let made = 1; made < spansInATrace; made += 2) {
      batch.push(...step());
      if (batch.length >= SPANS_IN_A_LINE) yield line(batch.splice(0));
    }
    batch.push({ ...span('invoke_agent planner', {}), ...root });
  }
  yield line(batch);
}

/** The same batches as one document. */
export function otlpDocument(count: number): Iterable<string> {
  const opening = '{"resourceSpans":[';
  const batches = Array.from(otlpLog(count), (line) => line.trimEnd().slice(opening.length, -']}'.length));
  return [opening, batches.join(','), ']}'];
}
