import type { Builder } from '../../model/builder';
import type { Round } from '../../model/events';
import type { Node } from '../../source/node';

/** Reports the first fault in the order of one response's events. Whatever is wrong after it has the same cause. */
export class StreamOrder {
  private readonly damageBefore: number;

  constructor(
    private readonly builder: Builder,
    private isBroken = false,
  ) {
    this.damageBefore = builder.trace.damage.length;
  }

  /** No event was lost or out of place so far. */
  get isIntact(): boolean {
    return !this.isBroken && this.builder.trace.damage.length === this.damageBefore;
  }

  noteLoss(): void {
    this.isBroken = true;
  }

  fault(token: Node, message: string): void {
    if (this.isIntact) this.builder.streamFault('stream-order', token, message);
    this.noteLoss();
  }

  /** Another response, called `name`, begins at `token`. */
  cutOff(round: Round, token: Node, name: string): void {
    this.builder.turn.responseEnded(round, 'cut-off');
    if (!this.isIntact) return;
    const message = `${name} starts before the one above has ended, so that one is cut off.`;
    const related = [{ ref: round.ref, message: 'The unfinished response', event: round }];
    this.builder.streamFault('stream-order', token, message, { related });
  }
}
