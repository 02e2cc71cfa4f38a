import type { Builder } from '../../model/builder';
import type { TraceEvent } from '../../model/events';
import type { Node } from '../../source/node';

/** Follows the records of one list, each of which holds its own number in `field`. */
export class Numbering {
  private place: number;
  private due: number;

  constructor(
    private readonly builder: Builder,
    private readonly field: string,
    private readonly noun: string,
    first = 1,
  ) {
    this.place = this.due = first;
  }

  /** False if the number is not the one due. A record that has none, or could not be read, still holds its place. */
  next(record: Node | null, event?: TraceEvent): boolean {
    const { field, noun, due } = this;
    const token = record?.at(field);
    const found = token?.number ?? due;
    const place = this.place++;
    this.due = found + 1;
    this.builder.saw.numbers.add(token && found !== due && { ref: token.ref(), event, field, noun, found, due, place });
    return found === due;
  }
}
