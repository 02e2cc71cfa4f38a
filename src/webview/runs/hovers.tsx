import type { ReactNode } from 'react';
import type { Figure, Spread } from '../../core/runs/table/figures';
import { oneLine } from '../../core/display/text';
import { formatClockTime, plural } from '../../core/display/units';
import { problemsText, READING_WORDS, sentenceCase } from '../../core/display/words';
import { type Fact, isDoubtful } from '../../core/model/values';
import type { RunLine } from '../../protocol/runs';
import { Facts } from '../controls/Facts';
import { useLatest } from './use-latest';
import { marked, nameOf, fileText, totalOf } from './words';

const ESTIMATED = '≈ marks a cost worked out from tokens and prices.';

export function SpreadHover({
  figure,
  spread,
  runs,
}: {
  figure: Figure;
  spread: Spread | null;
  runs: number;
}): ReactNode {
  if (!spread) return <p>No run records its {figure}.</p>;
  const between = (from: number, to: number): string => `${marked(figure, from)} to ${marked(figure, to)}`;
  const facts: Fact[] = [
    { label: 'Median', value: marked(figure, spread.median, spread) },
    { label: 'Middle half', value: between(spread.low, spread.high) },
    { label: 'Range', value: between(spread.min, spread.max) },
    { label: 'Mean', value: marked(figure, spread.mean, spread) },
    ...(figure === 'score' ? [] : [{ label: 'Total', value: totalOf(figure, spread, runs) }]),
  ];
  return (
    <>
      <p>
        <b>{sentenceCase(figure)}</b> of {plural(spread.known, 'run')}
      </p>
      <Facts facts={facts} />
      {spread.known < runs && <p>Left out as unknown: {plural(runs - spread.known, 'run')}.</p>}
      {spread.isEstimate && <p>{ESTIMATED}</p>}
    </>
  );
}

export function findingsOf({ errors, warnings, reading }: RunLine): string {
  return problemsText({ error: errors, warning: warnings, info: 0 }, isDoubtful(reading));
}

export function RunHover({ run }: { run: RunLine }): ReactNode {
  const { figures, models, startedMs, highlight, continues } = run;
  const figureFacts = (['duration', 'cost'] as const).map((figure) => ({
    label: sentenceCase(figure),
    value: figures[figure] && marked(figure, figures[figure].value, figures[figure]),
  }));
  const facts: Fact[] = [
    { label: 'File', value: fileText(run), note: run.formatLabel },
    { label: models.length > 1 ? 'Models' : 'Model', value: models.join(', ') || null },
    { label: 'Started', value: startedMs === null ? null : formatClockTime(startedMs) },
    ...figureFacts,
    { label: 'Findings', value: findingsOf(run) },
    ...(highlight === null ? [] : [{ label: 'Highlight', value: highlight }]),
  ];
  const reading = READING_WORDS[run.reading];
  return (
    <>
      <p>
        <b>{nameOf(run)}</b>
      </p>
      <Facts facts={facts} />
      {continues !== null && <p>It continues {oneLine(continues)}, whose history is left out of these figures.</p>}
      {reading && <p>{reading.meaning}</p>}
      {figures.cost?.isEstimate && <p>{ESTIMATED}</p>}
    </>
  );
}

export function DotHover({ id }: { id: string }): ReactNode {
  const run = useLatest('run', { id });
  return run?.id === id && <RunHover run={run} />;
}
