import type { ReactNode } from 'react';
import { SideMark, SIDES } from '../compare/SideMark';
import { Button, IconButton } from '../toolkit';
import { PathText } from './cells';
import { useRuns, useRunsView } from './runs';
import { useLatest } from './use-latest';
import { fileText } from './words';

/** The runs that are picked for a comparison, which may have scrolled away or been filtered out. */
export function PickBar(): ReactNode {
  const runs = useRuns();
  const picked = useRunsView((view) => view.picked);
  const [a, b] = picked;
  if (a === undefined) return null;
  return (
    <section className="pick-bar" aria-label="Runs to compare">
      {SIDES.map((side, index) => (
        <p key={side} className={`side-${side}`}>
          <SideMark side={side} />
          {picked[index] === undefined ? (
            <span className="muted ellipsis">Pick a second run</span>
          ) : (
            <Picked id={picked[index]} />
          )}
        </p>
      ))}
      {b !== undefined && <Button primary label="Compare" onClick={() => void runs.act('compare', { a, b })} />}
      <IconButton icon="close" label="Pick none" onClick={() => runs.view.update({ picked: [] })} />
    </section>
  );
}

function Picked({ id }: { id: string }): ReactNode {
  const run = useLatest('run', { id });
  return <PathText path={run ? fileText(run) : '…'} />;
}
