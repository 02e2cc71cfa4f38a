import type { Builder } from '../../model/builder';
import type { Entry } from '../../model/events';
import { decoders } from '../../source/decoders';
import { type Node, valueAt } from '../../source/node';
import { sealOf } from '../dialects/openai-responses/items';
import { CONTENT, includesText, textOf, textsOf } from './content';
import type { Rounds } from './rounds';

type Kind = 'text' | 'reasoning';

const PLAN_TAG = /^<\/?proposed_plan>$\n?/gm;
const PARAGRAPH_BREAK = '\n\n';

const AS = decoders('codex.answers', {
  nextParagraph: (content: unknown) => PARAGRAPH_BREAK + textOf(content),
  withoutPlanTags: (content: unknown) => textOf(content).replace(PLAN_TAG, ''),
  summaryAndContent: (item: unknown) =>
    ['summary', 'content'].flatMap((key) => textsOf(valueAt(item, key))).map((text) => ({ text })),
});

/**
 * What the model says is written twice: as an event for the screen, and as an item for the history. The event
 * usually comes first, and alone if the turn is aborted, so it makes the row and the item then fills it.
 */
export class Answers {
  private readonly awaitingItem = new Map<Kind, Entry>();
  private readonly awaitingEvent = new Map<Kind, Entry>();

  constructor(
    private readonly builder: Builder,
    private readonly rounds: Rounds,
  ) {}

  event(kind: Kind, record: Node, content: Node): void {
    const text = textOf(content.value);
    const written = this.awaitingEvent.get(kind);
    if (written && text && written.id > (this.builder.current?.id ?? -1) && includesText(written, text)) {
      written.alsoAt(record.ref());
      return;
    }
    this.awaitingEvent.delete(kind);
    const round = this.rounds.streaming(record);
    const shown = this.shownIn(round.id, kind);
    if (!text) round.alsoAt(record.ref());
    else if (shown) this.builder.append(shown, content.via(AS.nextParagraph), PARAGRAPH_BREAK.length);
    else this.awaitingItem.set(kind, this.builder[kind](record, content.via(CONTENT.text)));
  }

  message(record: Node, item: Node): void {
    const content = item.at('content');
    const hasPlan = textsOf(content.value).some((text) => text.includes('<proposed_plan>'));
    this.item('text', record, hasPlan ? content.via(AS.withoutPlanTags) : content);
  }

  reasoning(record: Node, item: Node): void {
    const summary = item.at('summary');
    if (textOf(item.at('content').value)) this.item('reasoning', record, item.via(AS.summaryAndContent));
    else if (textOf(summary.value)) this.item('reasoning', record, summary);
    else {
      const shown = this.shownIn(this.rounds.item(record).id, 'reasoning');
      this.awaitingItem.delete('reasoning');
      if (shown) shown.alsoAt(record.ref());
      else this.builder.reasoning(record, null, { sealed: sealOf(item) });
    }
  }

  /** A new turn may repeat the last one's words. */
  startTurn(): void {
    this.awaitingEvent.clear();
  }

  private item(kind: Kind, record: Node, content: Node): void {
    const shown = this.shownIn(this.rounds.item(record).id, kind);
    this.awaitingItem.delete(kind);
    if (shown) {
      this.builder.replace(shown, content);
      shown.alsoAt(record.ref());
    } else this.awaitingEvent.set(kind, this.builder[kind](record, content));
  }

  private shownIn(roundId: number, kind: Kind): Entry | undefined {
    const entry = this.awaitingItem.get(kind);
    return entry && entry.id > roundId ? entry : undefined;
  }
}
