// Paints the matches over the rows with CSS highlights, which leave the rows' own elements alone.
import type { CurrentMatch } from '../../core/views/search';
import type { SearchPattern, TextRange } from '../../core/analysis/search/pattern';
import type { Inspector } from '../state/inspector';
import { indexOfCurrent } from './current-match';
import { rangeIn, type ScreenText, screenTexts } from './screen-text';

const CONTEXT_CHARS = 300;
/** A card fills and the list measures its rows for a moment after a jump, and the match moves meanwhile. */
const FOLLOW_MS = 1500;
const FOLLOW_STEP_MS = 150;
/** A row that has been still for this long without showing the match is not going to. */
const PASSAGE_DELAY_MS = 600;
const EDGE_PX = 24;

interface Painted {
  shown: ScreenText;
  at: TextRange;
  range: Range;
}

/** With `isWhole`, the row cuts no text short, so the likeliest match in it will do. */
function currentOf(painted: Painted[], match: CurrentMatch, isWhole: boolean): Range | undefined {
  const inRow = painted.filter(({ shown, range }) => shown.id === match.id && range.getClientRects().length > 0);
  // A card leaves out a short path that its first line already gives.
  for (const isLine of match.part === 'label' ? [true] : match.part === 'input' ? [false, true] : [false]) {
    const candidates = inRow.filter(({ shown }) => shown.isLine === isLine);
    const contexts = candidates.map(({ shown: { text }, at: [start, end] }) => ({
      before: text.slice(Math.max(0, start - CONTEXT_CHARS), start),
      after: text.slice(end, end + CONTEXT_CHARS),
    }));
    const found = candidates[indexOfCurrent(contexts, match)];
    if (found) return found.range;
  }
  if (!isWhole && inRow.filter(({ shown }) => !shown.isLine).length < match.inEvent) return undefined;
  return inRow[Math.min(match.occurrence, inRow.length - 1)]?.range;
}

function paint(name: string, ranges: Range[], priority: number): void {
  const highlight = new Highlight();
  highlight.priority = priority;
  for (const range of ranges) highlight.add(range);
  CSS.highlights.set(name, highlight);
}

export class Highlighter {
  private readonly stopped = new AbortController();
  private readonly observer = new MutationObserver(() => this.refresh());
  private painted: Painted[] = [];
  private match: CurrentMatch | null = null;
  private current: Range | undefined;
  private followUntil = 0;
  private followTimer = 0;
  private passageTimer = 0;
  private isBusy = false;
  private isStale = false;

  constructor(
    private readonly inspector: Inspector,
    private readonly root: Element,
    private readonly pattern: SearchPattern,
  ) {
    this.observer.observe(root, { childList: true, characterData: true, subtree: true });
    const options = { signal: this.stopped.signal, passive: true };
    for (const name of ['wheel', 'pointerdown', 'keydown'])
      root.addEventListener(name, () => (this.followUntil = 0), options);
    this.refresh();
  }

  /** With `follow`, the list scrolls to it. */
  setMatch(match: CurrentMatch | null, follow: boolean): void {
    const shown = this.inspector.passage.value.match;
    // A trace that grows brings the same match again.
    const stays = shown?.id === match?.id && shown?.occurrence === match?.occurrence;
    this.match = match;
    this.inspector.passage.update({ match: match?.isFar || stays ? match : null });
    if (follow) this.followUntil = Infinity;
    this.paintCurrent();
  }

  stop(): void {
    this.stopped.abort();
    this.observer.disconnect();
    clearTimeout(this.followTimer);
    clearTimeout(this.passageTimer);
    CSS.highlights.delete('match');
    CSS.highlights.delete('current-match');
    this.inspector.passage.update({ match: null });
  }

  /** One question at a time, however fast the rows change. */
  private refresh(): void {
    this.isStale = true;
    if (this.isBusy) return;
    this.isBusy = true;
    requestAnimationFrame(() => {
      this.isStale = false;
      // The search itself reports a pattern that fails, and it is not tried again here.
      this.paintAll().then(
        () => {
          this.isBusy = false;
          if (this.isStale) this.refresh();
        },
        () => undefined,
      );
    });
  }

  private async paintAll(): Promise<void> {
    const texts = screenTexts(this.root);
    const params = { pattern: this.pattern, texts: texts.map(({ text, isProse }) => ({ text, isProse })) };
    const found = await this.inspector.query('matchRanges', params, this.stopped.signal);
    this.painted = texts.flatMap((shown, index) =>
      (found[index] ?? []).flatMap((at) => {
        const range = rangeIn(shown, at);
        return range ? [{ shown, at, range }] : [];
      }),
    );
    paint(
      'match',
      this.painted.map(({ range }) => range),
      0,
    );
    this.paintCurrent();
  }

  private paintCurrent(): void {
    const { match, inspector } = this;
    this.current = match && !match.isFar ? currentOf(this.painted, match, this.showsWhole(match)) : undefined;
    paint('current-match', this.current ? [this.current] : [], 1);
    clearTimeout(this.passageTimer);
    if (this.current) {
      if (inspector.passage.value.match) inspector.passage.update({ match: null });
    } else if (match && this.rowOf(match)?.querySelector('[aria-expanded="true"]')) {
      this.passageTimer = window.setTimeout(() => this.isBusy || inspector.passage.update({ match }), PASSAGE_DELAY_MS);
    }
    this.follow();
  }

  private rowOf({ id }: CurrentMatch): Element | null {
    return this.root.querySelector(`.row[data-event-id="${id}"]`);
  }

  private showsWhole(match: CurrentMatch): boolean {
    const row = this.rowOf(match);
    return Boolean(row?.querySelector('.card-body, .markdown')) && !row?.querySelector('.gap, .clamped');
  }

  private follow(): void {
    clearTimeout(this.followTimer);
    const list = this.root.querySelector('.row-list');
    const target = this.current ?? this.root.querySelector('.passage mark');
    if (!list || !target?.getClientRects().length || performance.now() > this.followUntil) return;
    this.followUntil = Math.min(this.followUntil, performance.now() + FOLLOW_MS);
    const [box, frame] = [target.getBoundingClientRect(), list.getBoundingClientRect()];
    const isInView = box.top >= frame.top && box.top <= frame.bottom - 2 * EDGE_PX;
    if (!isInView) list.scrollTop += box.top - frame.top - frame.height / 3;
    this.followTimer = window.setTimeout(() => this.follow(), FOLLOW_STEP_MS);
  }
}
