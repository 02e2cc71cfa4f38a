import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import type { Call, Entry } from '../../model/events';
import type { Node } from '../../source/node';
import { isInvocation, readInvocation } from './invocations';
import { AS, pathOf } from './text';

/** The empty code block that the chat view fills with an edit. */
const BARE_FENCE = /^\s*`{3,}\w*\s*$/;
const EDIT_KINDS = ['undoStop', 'codeblockUri', 'textEditGroup', 'notebookEditGroup'];
/** Kinds that only look like conversation: empty text and thinking, and what the view showed meanwhile. */
const BOOKKEEPING = /^(?:|thinking|markdownContent|prepareToolInvocation|clearToPreviousToolInvocation|progress\w+)$/;
const QUESTION = 'Question to the user';
/** By kind, the parts that speak to the person: a label, and the field with the text, if there is just one. */
const NOTICES = new Map<unknown, [label: string, field?: string]>([
  ['confirmation', [QUESTION, 'message']],
  ['elicitationSerialized', [QUESTION, 'message']],
  ['questionCarousel', [QUESTION]],
  ['planReview', ['Plan for the user to review', 'content']],
  ['warning', ['Warning', 'content']],
  ['info', ['Notice', 'content']],
  ['systemNotification', ['Notice', 'content']],
  ['hook', ['Stopped by a hook', 'stopReason']],
]);

function textOf(part: Node): Node | null {
  const kind = part.at('kind').string;
  if (kind === 'inlineReference') return part.via(AS.referenceText);
  if (kind === 'markdownContent' || kind === 'markdownVuln') return part.at('content').via(AS.markdownOf);
  if (part.string !== undefined) return part;
  return kind === undefined && part.at('value').string !== undefined ? part.at('value') : null;
}

/** Shows a thinking part, unless it is one of the empty ones that only end a stretch of thinking. */
export function readThinking(builder: Builder, part: Node): Entry | null {
  const text = part.at('value').via(AS.joined);
  return text.string ? builder.reasoning(part, text) : null;
}

/** Shows a part that asks or tells the person something, and says whether it is one. */
export function readNotice(builder: Builder, part: Node): boolean {
  const [label, field] = NOTICES.get(part.at('kind').value) ?? [];
  if (!label) return false;
  const text = field ? part.at(field).via(AS.markdownOf) : part.via(AS.questionsText);
  if (text.string) builder.marker(part, 'notification', label, text);
  return Boolean(text.string);
}

/** A response as the chat view showed it, for a request that has no record of its rounds. */
export function readParts(builder: Builder, parts: readonly Node[]): void {
  const calls = new Map<string | null | undefined, Call>();
  const others: Node[] = [];
  let prose: Entry | null = null;
  const isEdit = (index: number): boolean => EDIT_KINDS.includes(parts[index]?.at('kind').string ?? '');

  for (const [index, part] of parts.entries()) {
    const text = textOf(part);
    const kind = part.at('kind').string;
    if (text && !(BARE_FENCE.test(text.string ?? '') && (isEdit(index - 1) || isEdit(index + 1)))) {
      if (prose || text.string?.trim()) builder.append((prose ??= builder.text(part, null)), text);
      if (prose && text.ref().decode) prose.alsoAt(part.ref());
    } else if (isInvocation(part)) {
      builder.host = calls.get(part.at('subAgentInvocationId').string) ?? null;
      const call = readInvocation(builder, part);
      if (call.callId) calls.set(call.callId, call);
      builder.host = prose = null;
    } else if (kind === 'textEditGroup' || kind === 'notebookEditGroup' || kind === 'externalEdit') {
      builder.step(part, oneLine(`Edited ${pathOf(part.at('uri').value)}`), part.at('edits'));
      prose = null;
    } else if (kind === 'thinking' ? readThinking(builder, part) : readNotice(builder, part)) prose = null;
    else others.push(part);
  }
  for (const part of others) {
    const kind = part.at('kind').string;
    if (BOOKKEEPING.test(kind ?? '')) builder.note(part, oneLine(kind ?? 'Response part', 60));
    else builder.unknown(part, oneLine(kind ?? '', 60));
  }
}
