// Puts results where they are due: after the response that holds their call, and after the results that it has.
import type { Draft } from './draft';
import type { Entries } from './entries';
import type { Links, Opening } from './links';
import { Spot } from './spot';

interface Exchange {
  /** The last entry of the response or of its results. */
  last: Spot;
  /** The entry with which the conversation goes on. */
  next?: Spot;
}

/** New results, and old ones that move. */
interface Group extends Pick<Exchange, 'last'> {
  results: unknown[];
  opening?: Opening;
}

export class Results {
  /** By the entry that they follow. */
  private readonly groups = new Map<Spot, Group>();
  /** By the text that they go ahead of, which must become a list of blocks. */
  private readonly aheadOfText = new Map<Spot, unknown[]>();
  /** How many each list of blocks has been given. */
  private readonly addedTo = new Map<Spot, number>();

  constructor(
    private readonly entries: Entries,
    private readonly draft: Draft,
    private readonly links: Links | undefined,
  ) {}

  /** False if the call is in no entry of the model's. */
  add(call: Spot, result: unknown): boolean {
    const { entries, links } = this;
    const entry = entries.entryOf(call);
    if (!entry || entries.mending.roleOf(entry.value) !== 'model') return false;
    const { last, next } = this.exchangeOf(entry);
    if (next && this.addBlock(call, next, result)) return true;
    const [own, lastLine, nextLine] = [entry, last, next].map((spot) => spot && entries.lineAt(spot.start));
    const opening = own?.id && lastLine ? links?.openingIn(own, lastLine, nextLine) : undefined;
    const after = opening ? entries.spotOfLine(opening.after) : last;
    if (!this.groups.get(after)?.results.push(result)) this.groups.set(after, { results: [result], opening, last });
    return true;
  }

  settle(): void {
    const { draft, entries } = this;
    const { mending } = entries;
    for (const [text, results] of this.aheadOfText) {
      const blocks = JSON.stringify(results, (_, part: unknown) => (part instanceof Spot ? part.value : part));
      const [before = '', after = ''] = JSON.stringify(mending.textBlock('')).split('""');
      draft.rewrite({ start: text.start, end: text.start }, `${blocks.slice(0, -1)},${before}`);
      draft.rewrite({ start: text.end, end: text.end }, `${after}]`);
    }
    for (const [after, group] of this.groups) {
      const added = mending.results ? [mending.results.messageOf(group.results)] : this.recordsOf(group);
      for (const value of added) draft.insertAfter(after, value);
    }
  }

  private exchangeOf(entry: Spot): Exchange {
    const { mending } = this.entries;
    let response = mending.responseOf?.(entry.value);
    let last = entry;
    for (const { role, spot } of this.entries.beside(entry)) {
      const goesOn = role === 'model' && response !== undefined && mending.responseOf?.(spot().value) === response;
      if (!goesOn) response = undefined;
      if (goesOn || (role === 'result' && !mending.results)) last = spot();
      else if (role !== 'aside') return { last, next: spot() };
    }
    return { last };
  }

  /** Results lead their message, in the order of the calls. False where they are no blocks, or need a new message. */
  private addBlock(call: Spot, message: Spot, result: unknown): boolean {
    const { mending } = this.entries;
    const { results: spelling, contentKeys } = mending;
    const content = message.at(...contentKeys.slice(0, 1));
    if (!spelling || !content || !['user', 'function', 'tool'].includes(String(message.at('role')?.value)))
      return false;
    if (typeof content.value === 'string' && content.value !== '') {
      if (!this.aheadOfText.get(content)?.push(result)) this.aheadOfText.set(content, [result]);
      return true;
    }
    if (!content.outline?.isArray) return false;
    const earlier = call.holder?.children().filter((block) => block.index < call.index && spelling.isCall(block.value));
    const leading = content.children().find((block) => !spelling.isResult(block.value))?.index ?? content.length;
    const added = this.addedTo.get(content) ?? 0;
    this.addedTo.set(content, added + 1);
    this.draft.insert(content, Math.max(0, Math.min(leading, (earlier?.length ?? 0) - added)), { value: result });
    return true;
  }

  private recordsOf({ results, opening, last }: Group): unknown[] {
    const { entries, links } = this;
    const { chain } = entries.mending;
    const neighbour = last.value;
    const wrap = (result: unknown, link: Record<string, unknown>): unknown =>
      result instanceof Spot
        ? opening
          ? { ...(result.value as object), ...link }
          : result
        : (entries.mending.recordFor?.(result, neighbour, link) ?? result);
    if (!opening || !chain || !links) return results.map((result) => wrap(result, {}));

    let { parentId } = opening;
    const records = results.map((result, index) => {
      const id = (index === results.length - 1 && opening.lostId) || links.newId(`result after ${parentId}`);
      const record = wrap(result, { [chain.idKey]: id, [chain.parentKey]: parentId });
      parentId = id;
      return record;
    });
    if (!opening.lostId && opening.parentId) links.succeed(opening.parentId, opening.after, parentId);
    return records;
  }
}
