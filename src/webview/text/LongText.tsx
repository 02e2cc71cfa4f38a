import './LongText.css';
import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { plural } from '../../core/display/units';
import type { EventId } from '../../core/model/values';
import type { BodyPart, Excerpt } from '../../core/views/types';
import { LinkButton } from '../controls/LinkButton';
import { InlineError } from '../controls/Notice';
import { useInspector, useShowAll, useToggle } from '../state/hooks';
import { useQuery } from '../state/use-query';
import { abridged, extended, joined } from './excerpts';
import { Markdown } from './Markdown';

interface Body {
  id: EventId;
  part: BodyPart;
  excerpt: Excerpt;
}

/** "Show all" fetches one page. Anything longer belongs in an editor. */
function useWhole({ id, part, excerpt }: Body): {
  all: boolean;
  setAll: (on: boolean) => void;
  text: Excerpt;
  pending: boolean;
  error: string | null;
} {
  const [all, setAll] = useShowAll(id, part);
  const fetches = all && excerpt.omitted > 0;
  const { data: page, error } = useQuery('text', fetches ? { id, part, offset: 0 } : null);
  return { all, setAll, text: page ? extended(excerpt, page) : joined(excerpt), pending: fetches && !page, error };
}

export function OpenInEditor({ id, part }: Pick<Body, 'id' | 'part'>): ReactNode {
  const inspector = useInspector();
  return <LinkButton onClick={() => inspector.act({ name: 'openText', id, part })}>Open in editor</LinkButton>;
}

export function Gap({
  id,
  part,
  omitted,
  onShow,
}: {
  id: EventId;
  part: BodyPart;
  omitted: number;
  onShow?: () => void;
}): ReactNode {
  return (
    <p className="gap">
      <span className="muted">{plural(omitted, 'more character')}</span>
      {onShow && (
        <LinkButton expanded={false} onClick={onShow}>
          Show all
        </LinkButton>
      )}
      <OpenInEditor id={id} part={part} />
    </p>
  );
}

function MoreOrLess({
  id,
  part,
  all,
  setAll,
  offersEditor,
}: Body & { all: boolean; setAll: (on: boolean) => void; offersEditor?: boolean }): ReactNode {
  const inspector = useInspector();
  function toggle(): void {
    setAll(!all);
    // The text above shrinks, which would leave the reader somewhere far below it.
    if (all) inspector.reveal(id);
  }
  return (
    <p className="more-or-less">
      <LinkButton expanded={all} onClick={toggle}>
        {all ? 'Show less' : 'Show all'}
      </LinkButton>
      {offersEditor && <OpenInEditor id={id} part={part} />}
    </p>
  );
}

/** Code or output: its first and last lines, and all of it on request. */
export function LongCode({ draw, ...body }: Body & { draw: (text: string) => ReactNode }): ReactNode {
  const { all, setAll, text, error } = useWhole(body);
  const short = abridged(body.excerpt);
  const shown = all ? text : short;
  return (
    <>
      <pre className="code">{draw(shown.head)}</pre>
      {shown.omitted > 0 && (
        <Gap id={body.id} part={body.part} omitted={shown.omitted} onShow={all ? undefined : () => setAll(true)} />
      )}
      {shown.tail && <pre className="code">{draw(shown.tail)}</pre>}
      {error && <InlineError message={error} />}
      {all && short.omitted > 0 && <MoreOrLess {...body} all setAll={setAll} offersEditor={text.omitted === 0} />}
    </>
  );
}

/** Prose, cut to `lines` until the reader asks for all of it. */
export function LongProse({ lines, isTyped, ...body }: Body & { lines: number; isTyped?: boolean }): ReactNode {
  const [isPlain] = useToggle(body.id, 'plain');
  const { all, setAll, text, pending, error } = useWhole(body);
  const content = useRef<HTMLDivElement>(null);
  const [isTall, setTall] = useState(false);

  useLayoutEffect(() => {
    const element = content.current;
    if (!element) return;
    // A few lines over the limit are shown: the button would take as much room.
    const measure = (): void =>
      setTall(element.offsetHeight > (lines + 3) * parseFloat(getComputedStyle(element).lineHeight));
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [lines]);

  const isLong = isTall || body.excerpt.omitted > 0;
  const clamped = isLong && !all;
  return (
    <>
      <div
        className={clamped ? 'long-prose clamped' : 'long-prose'}
        style={clamped ? { maxHeight: `${lines}lh` } : undefined}
      >
        <div ref={content}>
          <Markdown text={text.head} isTyped={isTyped} isPlain={isPlain} />
        </div>
      </div>
      {all && !pending && text.omitted > 0 && (
        <>
          <Gap id={body.id} part={body.part} omitted={text.omitted} />
          <Markdown text={text.tail} isTyped={isTyped} isPlain={isPlain} />
        </>
      )}
      {error && <InlineError message={error} />}
      {isLong && <MoreOrLess {...body} all={all} setAll={setAll} />}
    </>
  );
}
