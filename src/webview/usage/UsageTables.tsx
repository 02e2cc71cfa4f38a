import type { ReactNode } from 'react';
import { costOfSpend, formatBytes, formatCount, formatDuration, plural } from '../../core/display/units';
import type { AgentRow, Capped, ModelRow, SpendRow, ToolRow } from '../../core/views/usage/types';
import { Icon } from '../controls/Icon';
import { InlineError } from '../controls/Notice';
import { useIsLoading } from '../state/hooks';
import { type Answer, useQuery } from '../state/use-query';
import { costText } from './figures';
import { type Field, Table } from './Table';

const ROUNDS: Field<SpendRow> = { label: 'Rounds', value: (row) => row.rounds, text: formatCount };
const CALLS: Field<{ calls: number }> = { label: 'Calls', value: (row) => row.calls, text: formatCount };
const FAILURES: Field<{ failedCalls: number | null }> = {
  label: 'Failures',
  value: (row) => row.failedCalls,
  text: (count) =>
    count === 0 ? (
      <span className="muted">0</span>
    ) : (
      <>
        <Icon name="error" tone="bad" /> {formatCount(count)}
      </>
    ),
};
const SPEND: Field<SpendRow>[] = [
  { label: 'Input', value: (row) => row.inputTokens, text: formatCount },
  { label: 'Cache read', value: (row) => row.cacheReadTokens, text: formatCount },
  { label: 'Cache write', value: (row) => row.cacheWriteTokens, text: formatCount },
  { label: 'Output', value: (row) => row.outputTokens, text: formatCount },
  { label: 'Cost', value: (row) => costOfSpend(row).usd, text: (_, row) => costText(row) },
];

export function ModelTable({ table, note }: { table: Capped<ModelRow>; note: string }): ReactNode {
  const time: Field<ModelRow> = { label: 'Time', value: (row) => row.totalMs, text: formatDuration };
  return (
    <Table title="By model" noun="model" table={table} fields={[ROUNDS, time, ...SPEND]}>
      {note}
    </Table>
  );
}

export function AgentTable({ table }: { table: Capped<AgentRow> }): ReactNode {
  const fields: Field<AgentRow>[] = [ROUNDS, CALLS, FAILURES, ...SPEND];
  return (
    <Table title="By sub-agent" noun="agent" table={table} fields={fields} detail={(row) => row.task}>
      Each row is an agent's own work, without that of its sub-agents.
    </Table>
  );
}

export function ToolTable({ answer: { data: table, error } }: { answer: Answer<Capped<ToolRow>> }): ReactNode {
  // Measuring reads every result, which would slow the first reading of the file.
  const { data: sizes, error: sizeError } = useQuery('outputSizes', useIsLoading() ? null : {});
  if (!table) return error !== null && <InlineError message={error} />;

  const sizeOf = new Map(sizes?.map((size) => [size.tool, size]));
  const isMeasuring = !sizes && sizeError === null;
  const fields: Field<ToolRow>[] = [
    CALLS,
    { ...FAILURES, link: { to: (row) => row.firstFailure, title: 'Go to the first failure' } },
    { label: 'Total time', value: (row) => row.totalMs, text: formatDuration },
    { label: 'Median', value: (row) => row.medianMs, text: formatDuration },
    {
      label: 'Slowest',
      value: (row) => row.slowestMs,
      text: formatDuration,
      link: { to: (row) => row.slowest, title: 'Go to the slowest call' },
    },
    {
      label: 'Output size',
      value: (row) => (isMeasuring ? 0 : (sizeOf.get(row.id)?.bytes ?? null)),
      text: (bytes) => (isMeasuring ? <span className="muted">measuring…</span> : formatBytes(bytes)),
      link: { to: (row) => sizeOf.get(row.id)?.largest ?? null, title: 'Go to the largest output' },
    },
  ];
  const untimed = table.rows.reduce((sum, row) => sum + row.calls - row.timedCalls - row.waits, 0);
  const waits = table.rows.reduce((sum, row) => sum + row.waits, 0);
  const leftOut = [
    waits > 0 && `${plural(waits, 'call')} that only waited for the person`,
    untimed > 0 && `${plural(untimed, 'call')} with no recorded duration`,
  ].filter(Boolean);
  const isTimed = table.rows.some(({ timedCalls }) => timedCalls > 0);
  return (
    <>
      <Table title="By tool" noun="tool" sortedBy={isTimed ? 'Total time' : 'Calls'} table={table} fields={fields}>
        {(isTimed || waits > 0) && leftOut.length > 0 && `The times leave out ${leftOut.join(' and ')}.`}
      </Table>
      {sizeError !== null && <InlineError message={`The outputs could not be measured: ${sizeError}`} />}
    </>
  );
}
