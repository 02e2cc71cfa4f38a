import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkTrace, collectRuns, type Inspection, readTrace, summaryOf } from '../../../src/core';
import { eachRun } from '../../../src/core/session/each-run';
import { Loader } from '../../../src/core/session/loader';
import { formatSamples, jsonLines, SAMPLES, scratchFile } from '../../support/traces';

function datasetOf(count: number): string {
  const row = (_: unknown, index: number): object => ({
    score: index % 2,
    messages: [
      { role: 'user', content: `Question ${index}` },
      { role: 'assistant', content: 'Answer' },
    ],
  });
  return jsonLines(Array.from({ length: count }, row));
}

function spansOf(traces: number): string {
  const span = (_: unknown, index: number): object => ({
    traceId: String(index + 1).padStart(32, '0'),
    spanId: String(index + 1).padStart(16, '0'),
    name: index === 0 ? 'GET /health' : 'chat',
    startTimeUnixNano: `176757120${index}000000000`,
    endTimeUnixNano: `176757120${index}${index}00000000`,
    attributes: [
      { key: 'gen_ai.operation.name', value: { stringValue: 'chat' } },
      { key: 'gen_ai.usage.output_tokens', value: { intValue: index } },
    ].filter(() => index > 0),
  });
  return JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: Array.from({ length: traces }, span) }] }] });
}

function resultOf({ trace, check }: Inspection): object {
  return { ...summaryOf(trace), traces: [], findings: check.findings.map(({ message }) => message).sort() };
}

test('a run that is read beside the others is as when it is picked', async () => {
  const made = [datasetOf(3), `${datasetOf(2)}{"messages": [oops\n${datasetOf(1)}`, spansOf(3)].map((each) =>
    scratchFile(each),
  );
  const formats = new Set<string>();
  for (const path of [...made, ...formatSamples().map((name) => join(SAMPLES, name))]) {
    for await (const run of eachRun({ path })) {
      const { traceId, format } = run.trace;
      if (traceId === null) continue;
      formats.add(format);
      expect(resultOf(run), `${path} ${traceId}`).toEqual(
        resultOf(await checkTrace(await readTrace({ path }, { traceId }))),
      );
    }
  }
  expect([...formats]).toEqual(expect.arrayContaining(['dataset', 'otel', 'inspect']));
});

test('a file of hundreds of runs is not read once for each', async () => {
  const read = vi.spyOn(Loader.prototype, 'read');
  onTestFinished(() => read.mockRestore());
  const { rows } = await collectRuns([scratchFile(datasetOf(300))]);
  expect(rows).toHaveLength(300);
  expect(rows[299]).toMatchObject({ traceId: '300', prompt: 'Question 299', score: 1, rounds: 1 });
  expect(read).toHaveBeenCalledTimes(2);
});

test('the traces of an export that hold no agent are no runs', async () => {
  const { rows } = await collectRuns([scratchFile(spansOf(3))]);
  expect(rows.map(({ usage, durationMs }) => [usage.outputTokens, durationMs])).toEqual([
    [1, 100],
    [2, 200],
  ]);
});
