import './Fragments.css';
import { useState, type ReactNode } from 'react';
import { inert } from '../../core/display/text';
import { plural } from '../../core/display/units';
import type { EventId } from '../../core/model/values';
import { LinkButton } from '../controls/LinkButton';
import { InlineError } from '../controls/Notice';
import { Pager } from '../controls/Pager';
import { useQuery } from '../state/use-query';

export function FragmentsButton({
  count,
  shown,
  onToggle,
}: {
  count: number;
  shown: boolean;
  onToggle: () => void;
}): ReactNode {
  if (count < 2) return null;
  return (
    <span className="fragments-button">
      <LinkButton expanded={shown} title={shown ? 'Show the merged text' : 'Show the fragments'} onClick={onToggle}>
        {plural(count, 'fragment')} merged
      </LinkButton>
    </span>
  );
}

/** A merged text as the pieces it was streamed in. */
export function Fragments({ id }: { id: EventId }): ReactNode {
  // Pages differ in length, so the way back is the offsets passed.
  const [offsets, setOffsets] = useState<number[]>([]);
  const offset = offsets.at(-1) ?? 0;
  const { data: page, error } = useQuery('fragments', { id, offset }, { keepPrevious: true });
  if (error) return <InlineError message={error} />;
  if (!page) return null;
  return (
    <>
      <Pager
        offset={offset}
        shown={page.fragments.length}
        total={page.total}
        size={page.fragments.length}
        onTurn={(to) => setOffsets(to > offset ? [...offsets, to] : offsets.slice(0, -1))}
      />
      <ol className="fragments code plain-list" aria-label="Fragments">
        {page.fragments.map((fragment, index) => (
          <li key={index}>{inert(fragment)}</li>
        ))}
      </ol>
    </>
  );
}
