import * as z from 'zod';
import type { Builder } from '../../model/builder';
import type { TraceEvent } from '../../model/events';
import { Lineage } from '../../model/lineage';
import { type Node, refAt } from '../../source/node';
import { Numbering } from '../shared/numbering';
import { validate } from '../shared/validate';

const orderSchema = z.object({ order: z.int() });

/** Notes the id, the parent and the `order` of each event. */
export class Sequence {
  private readonly lineage = new Lineage();
  private numbering: Numbering | undefined;
  private followsLostId = false;

  constructor(private readonly builder: Builder) {
    builder.trace.lineages.push(this.lineage);
  }

  /** An event that could not be read still holds its place. */
  skip(node: Node): void {
    const id = node.at('id').string;
    if (id !== undefined) this.lineage.add(id, node.ref());
    this.followsLostId = id === undefined;
    this.number(null);
  }

  add(node: Node, id: string, event: TraceEvent): void {
    const { builder, lineage } = this;
    const parent = node.at('parent_id');
    const first = lineage.find(id);
    builder.saw.id(node.at('id'), id, 'event', first && refAt(first, 'id'), event);
    // The id that the event before it lost is probably the parent, which is then not reported as missing too.
    const namesLostId = this.followsLostId && !lineage.find(parent.string ?? '');
    lineage.add(id, node.ref(), namesLostId ? undefined : parent);
    this.followsLostId = first !== undefined;
    this.number(validate(builder, node, orderSchema, 'event', event) ? node : null, event);
  }

  private number(node: Node | null, event?: TraceEvent): void {
    this.numbering ??= new Numbering(this.builder, 'order', 'event', node?.at('order').value === 0 ? 0 : 1);
    this.numbering.next(node, event);
  }
}
