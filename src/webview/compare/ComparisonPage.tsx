import './ComparisonPage.css';
import { useEffect, useState, type ReactNode } from 'react';
import type { Side } from '../../core/compare/types';
import { headlineOf } from '../../core/compare/words';
import { oneLine } from '../../core/display/text';
import type { NamedComparison } from '../../protocol/comparison';
import { LinkButton } from '../controls/LinkButton';
import { EmptyState, InlineError } from '../controls/Notice';
import { Tag } from '../controls/Tag';
import type { Host } from '../state/host';
import { Button, IconButton, Spinner } from '../toolkit';
import { useAction, useAnswer } from './ask';
import { Calls } from './Calls';
import { SideMark, SIDES } from './SideMark';
import { Totals } from './Totals';

export function ComparisonPage({ host }: { host: Host }): ReactNode {
  const [attempt, setAttempt] = useState({ number: 0, swap: false });
  const again = (swap: boolean): void => setAttempt({ number: attempt.number + 1, swap });
  return (
    <main className="comparison" aria-label="Comparison">
      <h1 className="visually-hidden">Comparison of two runs</h1>
      <Attempt key={attempt.number} host={host} swap={attempt.swap} again={again} />
    </main>
  );
}

function Attempt({ host, swap, again }: { host: Host; swap: boolean; again: (swap: boolean) => void }): ReactNode {
  const { data: comparison, error } = useAnswer('compare', { swap });
  useEffect(() => {
    if (comparison) host.save(comparison.uris);
  }, [host, comparison]);
  if (error !== undefined) {
    return (
      <EmptyState icon="warning" message={error}>
        <Button primary label="Compare again" onClick={() => again(false)} />
      </EmptyState>
    );
  }
  if (!comparison) {
    return (
      <EmptyState message="Comparing the runs…">
        <Spinner label="Comparing" />
      </EmptyState>
    );
  }
  return (
    <>
      <header className="runs">
        {SIDES.map((side) => (
          <Run key={side} side={side} comparison={comparison} />
        ))}
      </header>
      <div className="verdict">
        <p>{headlineOf(comparison)}</p>
        <IconButton icon="arrow-swap" label="Swap A and B" onClick={() => again(true)} />
        <IconButton icon="refresh" label="Compare again" onClick={() => again(false)} />
      </div>
      <Totals totals={comparison.totals} />
      <Calls comparison={comparison} />
    </>
  );
}

function Run({ side, comparison }: { side: Side; comparison: NamedComparison }): ReactNode {
  const { act, error } = useAction();
  const { models, formatLabel, status, damaged } = comparison[side];
  return (
    <section className={`run side-${side}`} aria-label={`Run ${side.toUpperCase()}`}>
      <SideMark side={side} />
      <h2 className="ellipsis">{oneLine(models.join(', ') || formatLabel)}</h2>
      <p className="run-about">
        <LinkButton
          title={`Open ${oneLine(comparison.paths[side], 400)}`}
          onClick={() => act('reveal', { side, row: null })}
        >
          {oneLine(comparison.names[side])}
        </LinkButton>
        {models.length > 0 && <span className="muted">{formatLabel}</span>}
        {status !== 'unknown' && <Tag text={status} tone={status === 'failed' ? 'bad' : 'muted'} />}
        {damaged && <Tag text="damaged" tone="warn" />}
      </p>
      {error !== null && <InlineError message={error} />}
    </section>
  );
}
