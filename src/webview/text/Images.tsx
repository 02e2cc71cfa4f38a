import './Images.css';
import type { ReactNode } from 'react';
import type { BodyPart, EventId } from '../../core';
import { Icon } from '../controls/Icon';
import { LinkButton } from '../controls/LinkButton';
import { InlineError } from '../controls/Notice';
import { useToggle } from '../state/hooks';
import { useQuery } from '../state/use-query';

const MAX_IMAGES = 100;

/** The images of a body. One can be megabytes, so each is fetched only when asked for. */
export function Images({ id, part, count }: { id: EventId; part: BodyPart; count: number }): ReactNode {
  return (
    <>
      {Array.from({ length: Math.min(count, MAX_IMAGES) }, (_, index) => (
        <Image key={index} id={id} part={part} index={index} name={count > 1 ? `image ${index + 1}` : 'image'} />
      ))}
      {count > MAX_IMAGES && <p className="muted">The record holds {count - MAX_IMAGES} more.</p>}
    </>
  );
}

function Image({ id, part, index, name }: { id: EventId; part: BodyPart; index: number; name: string }): ReactNode {
  const [shown, setShown] = useToggle(id, `image ${part} ${index}`);
  const { data, error } = useQuery('image', shown ? { id, part, index } : null, { heavy: true });
  const source = data?.dataUrl.startsWith('data:image/') ? data.dataUrl : null;
  return (
    <div className="image">
      <LinkButton expanded={shown} onClick={() => setShown(!shown)}>
        <Icon name="file-media" /> {shown ? 'Hide' : 'Show'} {name}
      </LinkButton>
      {source && <img src={source} alt={`The trace's ${name}`} />}
      {data !== undefined && !source && <p className="muted">The trace does not hold this image's data.</p>}
      {error && <InlineError message={error} />}
    </div>
  );
}
