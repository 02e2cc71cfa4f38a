import { quote } from '../../display/text';
import type { Builder } from '../../model/builder';
import type { TraceEvent } from '../../model/events';
import { Lineage } from '../../model/lineage';
import { type Node, type Ref, refAt } from '../../source/node';
import { validate } from '../shared/validate';
import { orderSchema } from './schemas';

interface Break {
  ref: Ref;
  order: number;
  due: number;
  event: TraceEvent;
  parentId: string | undefined;
}

/** Checks ids, parents and `order`. One lost or misplaced event upsets all three, and is reported once. */
export class Sequence {
  private readonly lineage = new Lineage();
  private readonly breaks: Break[] = [];
  private position = 0;
  private firstOrder = 1;
  private lastOrder = 0;
  private wasInOrder = true;
  private followsLostId = false;

  constructor(private readonly builder: Builder) {
    builder.trace.lineages.push(this.lineage);
  }

  /** An event that could not be read still holds its place. */
  skip(node: Node): void {
    const id = node.at('id').string;
    if (id !== undefined) this.lineage.add(id, node.ref());
    this.followsLostId = id === undefined;
    this.position++;
    this.lastOrder++;
  }

  add(node: Node, id: string, event: TraceEvent): void {
    const { builder, lineage } = this;
    const parent = node.at('parent_id');
    const first = lineage.find(id);
    if (first) {
      const message = `The id ${quote(id)} is on an earlier event too, so a parent_id that names it is ambiguous.`;
      const related = [{ ref: refAt(first, 'id'), message: 'The first event with this id' }];
      builder.fault('duplicate-event-id', node.at('id'), message, { event, related });
    } else {
      const namesLostId = this.followsLostId && !lineage.find(parent.string ?? '');
      lineage.add(id, node.ref(), namesLostId ? undefined : parent);
    }
    this.followsLostId = first !== undefined;
    this.checkOrder(node, event, first !== undefined);
  }

  finish(): void {
    for (const { ref, order, due, event, parentId } of this.breaks) {
      if (order > due && this.lineage.missing.has(parentId ?? '')) continue;
      const message = `This event has order ${order} where ${due} is due, so an event is missing or out of place.`;
      this.builder.fault('sequence-order', ref, message, { event });
    }
  }

  private checkOrder(node: Node, event: TraceEvent, isReported: boolean): void {
    const due = this.lastOrder + 1;
    const order = validate(this.builder, node, orderSchema, 'event', event)?.order ?? due;
    if (this.position === 0 && order === 0) this.firstOrder = 0;
    const isInOrder = order === due || order === this.firstOrder + this.position;
    if (!isInOrder && this.wasInOrder && !isReported) {
      this.breaks.push({ ref: node.at('order').ref(), order, due, event, parentId: node.at('parent_id').string });
    }
    this.wasInOrder = isInOrder;
    this.lastOrder = order;
    this.position++;
  }
}
