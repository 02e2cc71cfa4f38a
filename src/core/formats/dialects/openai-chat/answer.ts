// The `content` of a choice. Some models open it with their reasoning in <think> tags, which fragments cut anywhere.
// Where the chat template writes the opening tag into the prompt, only the closing one comes.
import { addFragment, Fragments } from '../../../model/body';
import type { Builder } from '../../../model/builder';
import type { Entry } from '../../../model/events';
import { decoders, withArgs } from '../../../source/decoders';
import { Node, type Ref } from '../../../source/node';

const OPENING_TAG = '<think>';
const CLOSING_TAG = '</think>';

const FIRST_TAG = /<\/?think>/;
/** What stands before a tag that the answer only mentions. */
const QUOTING = /[ `'"(]/;

const AS = decoders('openai-chat.answer', {
  slice: (text: unknown, start: number, end?: number) => (typeof text === 'string' ? text.slice(start, end) : ''),
});

function dropLast({ refs }: Fragments, length: number): void {
  for (let left = length, ref; left > 0 && (ref = refs.pop());) {
    const piece = Node.from(ref);
    left -= piece.string?.length ?? 0;
    if (left < 0) refs.push(piece.via(withArgs(AS.slice, 0, -left)).ref());
  }
}

/** A text that was not streamed needs no fragments, unless it holds a thought. */
export function readWholeAnswer(builder: Builder, text: Node, origin: Node, hasReasoning: boolean): void {
  if (!text.string) return;
  if (!FIRST_TAG.test(text.string)) return void builder.text(origin, text);
  const answer = new Answer(builder);
  if (hasReasoning) answer.expectNoThought();
  answer.add(text, origin);
}

export class Answer {
  private text: Entry | null = null;
  /** The first fragments, while they may yet spell the opening tag. Null once that is settled. */
  private opening: { refs: Ref[]; text: string } | null = { refs: [], text: '' };
  /** The open thought, with as much of its end as a closing tag could have begun in. */
  private thought: { fragments: Fragments; tail: string } | null = null;
  /** The end of the text so far, while a lone closing tag may yet show that it was a thought. */
  private textTail: string | null = '';

  constructor(private readonly builder: Builder) {}

  add(piece: Node, origin: Node): void {
    if (!piece.string) return;
    if (this.opening) this.addOpening(this.opening, piece, origin);
    else if (this.thought) this.addThought(this.thought, piece, origin);
    else this.addText(piece, origin);
  }

  /** The reasoning came in a field of its own. */
  expectNoThought(): void {
    this.textTail = null;
  }

  /** No more is coming, so what was held back is plain text. */
  flush(): void {
    const refs = this.opening?.refs ?? [];
    if (refs.length > 0) this.opening = null;
    for (const ref of refs) this.addText(Node.from(ref), ref);
  }

  private addOpening(opening: { refs: Ref[]; text: string }, piece: Node, origin: Node): void {
    const text = (opening.text + (piece.string ?? '')).trimStart();
    if (text.startsWith(OPENING_TAG)) {
      // The provider sent it as part of the answer, so it is set apart but not counted as reasoning.
      const entry = this.builder.reasoning(opening.refs[0] ?? origin, null, { badge: 'inline' });
      this.thought = { fragments: (entry.body = new Fragments()), tail: '' };
      this.opening = this.textTail = null;
      const rest = text.length - OPENING_TAG.length;
      if (rest > 0) this.add(piece.via(withArgs(AS.slice, -rest)), origin);
    } else if (OPENING_TAG.startsWith(text)) {
      opening.refs.push(piece.ref());
      opening.text = text;
    } else {
      this.flush();
      this.opening = null;
      this.addText(piece, origin);
    }
  }

  private addThought(thought: { fragments: Fragments; tail: string }, piece: Node, origin: Node): void {
    const text = thought.tail + (piece.string ?? '');
    addFragment(thought.fragments, piece);
    thought.tail = text.slice(1 - CLOSING_TAG.length);
    if (text.includes(CLOSING_TAG)) this.closeThought(thought.fragments, text, piece, origin);
  }

  /** `text` is the end of the thought, up to the end of `piece`. */
  private closeThought(fragments: Fragments, text: string, piece: Node, origin: Node | Ref): void {
    const fromTag = text.length - text.indexOf(CLOSING_TAG);
    dropLast(fragments, fromTag);
    this.thought = null;
    if (fromTag > CLOSING_TAG.length) this.addText(piece.via(withArgs(AS.slice, CLOSING_TAG.length - fromTag)), origin);
  }

  private addText(piece: Node, origin: Node | Ref): void {
    const entry = (this.text ??= this.builder.text(origin, null));
    this.builder.append(entry, piece);
    if (this.textTail === null) return;
    const text = this.textTail + (piece.string ?? '');
    const tag = FIRST_TAG.exec(text);
    this.textTail = tag ? null : text.slice(-CLOSING_TAG.length);
    if (!tag || tag[0] !== CLOSING_TAG || QUOTING.test(text[tag.index - 1] ?? '') || !(entry.body instanceof Fragments))
      return;
    this.builder.recastAsReasoning(entry, { badge: 'inline' });
    this.text = null;
    this.closeThought(entry.body, text, piece, origin);
  }
}
