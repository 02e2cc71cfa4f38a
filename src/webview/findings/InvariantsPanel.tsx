import './InvariantsPanel.css';
import type { ReactNode } from 'react';
import { inert, oneLine } from '../../core/display/text';
import { formatCount } from '../../core/display/units';
import type { Verdict } from '../../core/model/values';
import type { InvariantView } from '../../core/views/types';
import { Icon, type Tone } from '../controls/Icon';
import { LinkButton } from '../controls/LinkButton';
import { Tag } from '../controls/Tag';
import { useInspector } from '../state/hooks';
import { Finding, lineLabel } from './Finding';

export const VERDICTS: Record<Verdict, { icon: string; tone: Tone; word: string }> = {
  violated: { icon: 'error', tone: 'bad', word: 'violated' },
  held: { icon: 'pass', tone: 'good', word: 'held' },
  'not-evaluated': { icon: 'circle-large', tone: 'muted', word: 'not evaluated' },
};

export function InvariantsPanel({ invariants }: { invariants: InvariantView[] }): ReactNode {
  return (
    <ul className="invariants plain-list">
      {invariants.map((invariant, index) => (
        <Invariant key={index} invariant={invariant} />
      ))}
    </ul>
  );
}

function Invariant({ invariant }: { invariant: InvariantView }): ReactNode {
  const inspector = useInspector();
  const { declaration: location, findings, findingCount } = invariant;
  const { icon, tone, word } = VERDICTS[invariant.verdict];
  return (
    <li className="with-icon">
      <Icon name={icon} tone={tone} />
      <div>
        <p className="invariant-line">
          <span>{oneLine(invariant.label, 400)}</span>
          <Tag text={word} tone={tone} />
          {location && (
            <LinkButton
              title="Show where it is declared"
              onClick={() => inspector.act({ name: 'openLocation', location })}
            >
              {lineLabel(location)}
            </LinkButton>
          )}
        </p>
        <p className="muted">{inert(invariant.reason)}</p>
        {findings.length > 0 && (
          <ul className="findings-list plain-list">
            {findings.map((finding) => (
              <Finding key={finding.key} finding={finding} listed />
            ))}
          </ul>
        )}
        {findingCount > findings.length && (
          <LinkButton onClick={() => inspector.view.update({ panel: 'findings' })}>
            {formatCount(findingCount - findings.length)} more in the list of findings
          </LinkButton>
        )}
      </div>
    </li>
  );
}
