import './Passage.css';
import type { ReactNode } from 'react';
import { inert } from '../../core/display/text';
import { formatCount } from '../../core/display/units';
import type { EventId } from '../../core/model/values';
import type { SearchedPart } from '../../core/analysis/search/texts';
import { Icon } from '../controls/Icon';
import { useInspector, useStore } from '../state/hooks';
import { OpenInEditor } from '../text/LongText';

const CONTEXT_LINES = 3;
const PART_WORDS: Record<SearchedPart, string> = {
  label: 'the name',
  body: 'the text',
  input: 'an argument',
  output: 'the result',
  details: 'a detail',
};

/** The current match with its surroundings, where its row can't show it: far into a long text, or in Markdown's syntax. */
export function Passage({ id }: { id: EventId }): ReactNode {
  const inspector = useInspector();
  const match = useStore(inspector.passage, (passage) => (passage.match?.id === id ? passage.match : null));
  if (!match) return null;
  const { part, holder, line, before, text, after } = match;
  return (
    <div className="passage">
      <p>
        <Icon name="search" tone="muted" />
        <span className="muted">
          Match on line {formatCount(line)} of {PART_WORDS[part]}
        </span>
        {holder && <OpenInEditor id={id} part={holder} />}
      </p>
      <pre className="code">
        {inert(before)
          .split('\n')
          .slice(-CONTEXT_LINES - 1)
          .join('\n')}
        <mark>{inert(text)}</mark>
        {inert(after)
          .split('\n', CONTEXT_LINES + 1)
          .join('\n')}
      </pre>
    </div>
  );
}
