import './Usage.css';
import { useRef, type ReactNode } from 'react';
import { oneLine, spaced } from '../../core/display/text';
import { costFigure, formatCount } from '../../core/display/units';
import type { AgentChoice, AgentRow, Column, UsageSeries, UsageTables } from '../../core/views/usage/types';
import type { Summary } from '../../core/views/types';
import { ColumnChart } from '../charts/ColumnChart';
import { useChartRoom } from '../charts/room';
import { SelectionBar } from '../charts/SelectionBar';
import { useKeptScroll } from '../charts/use-kept-scroll';
import { LinkButton } from '../controls/LinkButton';
import { EmptyState, InlineError } from '../controls/Notice';
import { useInspector, useIsLoading, useView } from '../state/hooks';
import { useQuery } from '../state/use-query';
import type { TabProps } from '../tab';
import { Dropdown } from '../toolkit';
import { columnFacts, modelNote } from './figures';
import { plotsOf } from './plots';
import { AgentTable, ModelTable, ToolTable } from './UsageTables';

export function Usage({ header: { summary } }: TabProps): ReactNode {
  const { data: tables, error } = useQuery('usageTables', {}, { keepPrevious: true });
  const loading = useIsLoading();
  if (!tables) return error !== null && <EmptyState icon="warning" message={error} />;
  if (summary.rounds + summary.toolCalls > 0) return <Report summary={summary} tables={tables} />;
  if (loading) return <EmptyState message="Reading the trace…" />;
  return <EmptyState icon="graph" message="This trace holds no rounds or tool calls, so there is no usage to show." />;
}

function Report({ summary, tables }: { summary: Summary; tables: UsageTables }): ReactNode {
  const agent = useView((view) => view.usage.agent);
  const charts = useRef<HTMLElement>(null);
  const { pixels, columns } = useChartRoom(charts);
  const { data: series, error } = useQuery('usageSeries', columns ? { agent, columns } : null, {
    keepPrevious: true,
  });
  const tools = useQuery('toolUsage', {});
  const page = useKeptScroll('usage', series !== undefined && tools.data !== undefined);

  const { cacheAccounting, usage } = summary;
  const plots = series ? plotsOf(series, cacheAccounting) : [];
  return (
    <>
      <div className="usage" {...page}>
        <section ref={charts}>
          <div className="usage-head">
            <h2 className="caption">By round</h2>
            {series && plots.length > 0 && <AgentPicker agents={tables.agents.rows} chosen={series.agent} />}
          </div>
          {error !== null && <InlineError message={error} />}
          {series &&
            plots.map(({ layers, ...plot }, index) => (
              <ColumnChart<Column>
                key={index}
                {...plot}
                columns={series.columns}
                layers={layers.map(({ field, ...layer }) => ({ ...layer, read: (column) => column[field] }))}
                hasLegend={layers.length > 1 || layers[0]?.field === 'cacheReadTokens'}
                factsOf={(column) => columnFacts(column, cacheAccounting)}
                mergedNote="Means per round. The bar leads to the largest context."
                lastCompaction={series.lastCompaction}
                pixels={pixels}
                isFirst={index === 0}
              />
            ))}
          {series && <p className="aside">{seriesNote(series, summary, plots.length > 0)}</p>}
          {Object.values(usage).some(Boolean) && <CostNotes {...tables} />}
        </section>
        <ModelTable table={tables.models} note={modelNote(tables.models, summary)} />
        <AgentTable table={tables.agents} />
        <ToolTable answer={tools} />
      </div>
      <SelectionBar hint={plots.length > 0 ? 'Double-click a bar to open its round.' : 'Each link opens its event.'} />
    </>
  );
}

function seriesNote({ roundsPerColumn }: UsageSeries, summary: Summary, hasCharts: boolean): string {
  if (!hasCharts)
    return Object.values(summary.usage).some(Boolean)
      ? 'This trace records its usage only in total, not by round, so there is nothing to chart.'
      : 'This trace records no token counts or cost, so there is nothing to chart.';
  return spaced(
    roundsPerColumn > 1 && `Each bar is the mean of ${formatCount(roundsPerColumn)} rounds.`,
    summary.usageIsLowerBound && 'These are lower bounds: the trace leaves out part of the usage.',
  );
}

function AgentPicker({ agents, chosen }: { agents: AgentRow[]; chosen: AgentChoice }): ReactNode {
  const inspector = useInspector();
  const options = agents.flatMap(({ choice, name, task, inputTokens, outputTokens }) =>
    choice === null || (inputTokens ?? outputTokens) === null
      ? []
      : { choice, value: String(choice), label: oneLine(task ? `${name}: ${task}` : name, 48) },
  );
  if (options.length < 2) return null;
  options.push({ choice: 'all', value: 'all', label: 'All agents' });
  function choose(value: string): void {
    const agent = options.find((option) => option.value === value)?.choice ?? 'main';
    inspector.updatePart('usage', { agent });
  }
  return <Dropdown label="Whose rounds to chart" value={String(chosen)} options={options} onChange={choose} />;
}

function CostNotes({ cost, partsNote, priceMistakes }: UsageTables): ReactNode {
  const inspector = useInspector();
  const figure = costFigure(cost);
  const isAllRecorded = figure !== null && !cost.isEstimate && cost.notes.length === 1 && partsNote === null;
  if (isAllRecorded && priceMistakes.length === 0) return null;
  return (
    <div className="cost-notes" role="note" aria-label="About the cost">
      <p className="aside">
        {figure !== null && <strong>Whole run: {figure}. </strong>}
        {spaced(...cost.notes, partsNote)}{' '}
        <LinkButton onClick={() => inspector.act({ name: 'openPrices' })}>Set your own prices</LinkButton>
      </p>
      {priceMistakes.map((mistake) => (
        <InlineError key={mistake} message={mistake} />
      ))}
    </div>
  );
}
