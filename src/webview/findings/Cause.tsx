import type { ReactNode } from 'react';
import type { FindingView } from '../../core';
import { inert } from '../../core/display/text';
import { Icon } from '../controls/Icon';
import { LinkButton } from '../controls/LinkButton';
import { useInspector } from '../state/hooks';
import { lineLabel } from './Finding';

/** On a provider's refusal: the way back to the finding that explains it. */
export function Cause({ cause: { key, rule, event, location, message } }: { cause: FindingView }): ReactNode {
  const inspector = useInspector();
  const follow = (): void =>
    event === null ? inspector.act({ name: 'openLocation', location }) : inspector.reveal(event, { findingKey: key });
  const isRetry = rule === 'provider-error';
  return (
    <li className="with-icon finding finding-cause">
      <Icon name="arrow-up" />
      <p>
        <LinkButton onClick={follow}>
          {isRetry ? 'First refused on' : 'Caused by'} {lineLabel(location)}
        </LinkButton>
        {!isRetry && `: ${inert(message)}`}
      </p>
    </li>
  );
}
