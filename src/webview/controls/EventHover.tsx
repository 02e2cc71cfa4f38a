import './EventHover.css';
import type { ReactNode } from 'react';
import { oneLine } from '../../core/display/text';
import type { EventId } from '../../core/model/values';
import { useQuery } from '../state/use-query';
import { Facts } from './Facts';
import { OutcomeIcon } from './Icon';
import { InlineError } from './Notice';

/** The timing of an event, as a tooltip's content: `useTooltip(<EventHover id={id} />)`. */
export function EventHover({ id }: { id: EventId }): ReactNode {
  const { data: hover, error } = useQuery('hover', { id });
  if (!hover) return error && <InlineError message={error} />;
  // How each measurement was taken is on the event's card. Here it would outgrow a small window.
  const facts = hover.facts.map((fact) => (fact.state ? { ...fact, note: undefined } : fact));
  return (
    <>
      <div className="event-hover-head">
        <p className="event-hover-title">
          {hover.status && <OutcomeIcon status={hover.status} />}
          <strong>{oneLine(hover.title)}</strong>
        </p>
        {hover.subtitle && <p className="muted">{oneLine(hover.subtitle)}</p>}
      </div>
      <Facts facts={facts} />
    </>
  );
}
