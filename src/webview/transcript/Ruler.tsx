import './Ruler.css';
import { type MouseEvent, type ReactNode, useRef } from 'react';
import { formatCount } from '../../core/display/units';
import type { RulerKind, RulerMark } from '../../core/views/ruler';
import { percent, useMarkTips } from '../charts/marks';
import { EventHover } from '../controls/EventHover';
import { stepThrough } from '../controls/step-through';
import { jumpToMatch } from '../search/search-state';
import { useInspector, useIsLoading, useStore, useView } from '../state/hooks';
import { useQuery } from '../state/use-query';
import { useSize } from '../state/use-size';
import type { RowFeed } from './row-feed';

/** A mark's height, so that two of a kind never overlap. */
const BAND_PX = 9;
const MAX_BANDS = 200;

const KIND_WORDS: Record<RulerKind, string> = {
  prompt: 'Prompt',
  failure: 'Failure',
  finding: 'Finding',
  highlight: 'Highlight',
  match: 'Match',
};

function useMarks(bands: number): RulerMark[] {
  const expanded = useView((view) => view.expanded);
  const filter = useView((view) => view.filter) ?? undefined;
  const pattern = useStore(useInspector().matches, (matches) => matches.pattern);
  const asked = !useIsLoading() && bands > 0 && { view: { expanded, filter }, bands };
  const options = { keepPrevious: true, paced: true };
  const layers = [
    useQuery('ruler', asked && pattern ? { ...asked, layer: pattern } : null, options),
    useQuery('ruler', asked ? { ...asked, layer: 'events' } : null, options),
    useQuery('ruler', asked ? { ...asked, layer: 'highlights' } : null, options),
  ];
  return layers.flatMap(({ data }) => data ?? []).sort((a, b) => a.row - b.row);
}

function wordsOf({ kind, text, count }: RulerMark): string {
  return (text ?? KIND_WORDS[kind]) + (count > 1 ? `, and ${formatCount(count - 1)} more here` : '');
}

/** The whole transcript from top to bottom, by rows, with what is worth finding marked on it. */
export function Ruler({ feed, total }: { feed: RowFeed; total: number }): ReactNode {
  const inspector = useInspector();
  const tips = useMarkTips();
  const track = useRef<HTMLDivElement>(null);
  const bands = Math.min(MAX_BANDS, Math.floor(useSize(track).height / BAND_PX));
  const marks = useMarks(bands);
  const selected = useView((view) => view.selected);
  const tabStop = marks.find(({ id }) => id === selected) ?? marks[0];

  function scrollToPointer({ target, currentTarget, clientY }: MouseEvent): void {
    if (target !== currentTarget) return;
    const { top, height } = currentTarget.getBoundingClientRect();
    feed.goTo({ index: Math.floor(((clientY - top) / height) * total), how: 'top' });
  }

  function draw(mark: RulerMark): ReactNode {
    const { kind, band, id, row } = mark;
    const key = `${kind} ${band}`;
    const tip = (
      <>
        <p className="row-ruler-words" data-kind={kind}>
          {wordsOf(mark)}
        </p>
        <EventHover id={id} />
      </>
    );
    return (
      <button
        key={key}
        type="button"
        data-kind={kind}
        style={{ top: percent(band / bands) }}
        aria-label={`Row ${formatCount(row + 1)}: ${wordsOf(mark)}`}
        tabIndex={mark === tabStop ? 0 : -1}
        onClick={() =>
          kind === 'match' ? jumpToMatch(inspector, { index: { id, isBack: false } }) : inspector.reveal(id)
        }
        onFocus={({ currentTarget }) => currentTarget.matches(':focus-visible') && tips.show(key, currentTarget, tip)}
        onBlur={() => tips.hide()}
        {...tips.pointer(key, tip)}
      />
    );
  }

  return (
    <div
      ref={track}
      className="row-ruler"
      role="toolbar"
      aria-label="Ruler"
      aria-orientation="vertical"
      onClick={scrollToPointer}
      onKeyDown={stepThrough}
    >
      <OnScreen feed={feed} total={total} />
      {marks.map(draw)}
    </div>
  );
}

function OnScreen({ feed, total }: { feed: RowFeed; total: number }): ReactNode {
  const { first, last } = useStore(feed.screen, (screen) => screen);
  return (
    <div
      className="row-ruler-screen"
      style={{ top: percent(first / total), height: percent((last + 1 - first) / total) }}
    />
  );
}
