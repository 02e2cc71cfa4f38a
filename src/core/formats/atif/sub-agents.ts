import { dirname, resolve } from 'node:path';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import type { Call } from '../../model/events';
import type { Link } from '../../model/trace';
import { isFile } from '../../source/disk';
import type { JsonDocument } from '../../source/document';
import { Node } from '../../source/node';
import { isUnder } from '../../source/roots';
import { referenceSchema } from './schemas';
import type { Delegation } from './steps';
import { EMBEDDING_MINOR, type Validator } from './validator';

/** An embedded trajectory that is to be read now, and where its events go. */
export interface Embedded {
  document: JsonDocument;
  builder: Builder;
}

/** The trace chooses the path, so it may lead only to a file in or below the trace's own folder. */
export function findTrajectory({ from, key }: Link): string | null {
  const folder = dirname(resolve(from));
  const target = resolve(folder, key ?? '');
  return isUnder(folder, target) && isFile(target) ? target : null;
}

/** The sub-agents of one trajectory: embedded in it, or in files that it names. */
export class SubAgents {
  private readonly unread = new Set<JsonDocument>();
  private readonly byId = new Map<string, JsonDocument>();
  /** A trajectory is lost, or its id is missing or repeated. That is reported already, and it may be the one meant. */
  private hasGaps: boolean;

  constructor(
    private readonly builder: Builder,
    private readonly validator: Validator,
    private readonly path: string,
    root: JsonDocument,
  ) {
    this.hasGaps = !root.isWhole;
    const holder = 'embedded trajectory';
    for (const document of root.documents('subagent_trajectories')) {
      if (document.keys.length === 0) {
        const event = builder.marker(document.ref, 'damage', 'Unreadable trajectory');
        builder.saw.badField(Node.from(document.ref), { holder, field: '', expected: 'an object with steps', event });
        this.hasGaps = true;
        continue;
      }
      const id = document.get('trajectory_id');
      const first = this.byId.get(id.string ?? '');
      if (!id.string) validator.refuse(id, { holder, field: 'trajectory_id', expected: 'a name' });
      else builder.saw.id(id, id.string, holder, first?.get('trajectory_id').ref());
      if (id.string && !first) this.byId.set(id.string, document);
      this.unread.add(document);
    }
    this.hasGaps ||= this.byId.size < this.unread.size;
  }

  follow({ reference, call }: Delegation): Embedded | null {
    const { builder, validator } = this;
    const holder = 'sub-agent reference';
    const fits = validator.fits(reference, referenceSchema, holder);
    const id = reference.at('trajectory_id');
    const path = reference.at('trajectory_path').string;
    const document = this.byId.get(id.string ?? '');
    if (document && this.unread.delete(document)) {
      if (call) call.alsoAt(reference.ref());
      return this.start(document, call);
    }

    const name = oneLine(path ?? id.string ?? reference.at('session_id').string ?? 'unnamed', 120);
    builder.marker(reference, 'info', `Sub-agent: ${name}`, reference.at('extra', 'summary'));
    if (document) return null;
    if (!path && call) builder.lacksLogOf(call);
    if (path) builder.link({ call, name, from: this.path, key: path });
    else if (id.string && !this.hasGaps)
      validator.note(id, {
        holder,
        field: 'trajectory_id',
        expected: 'that of an embedded trajectory',
        isTolerated: true,
      });
    else if (!id.string && fits && validator.minor >= EMBEDDING_MINOR)
      validator.refuse(reference, { holder, field: '', expected: 'one with "trajectory_id" or "trajectory_path"' });
    return null;
  }

  /** Those that no result refers to. */
  *rest(): Iterable<Embedded> {
    for (const document of this.unread) yield this.start(document, null);
  }

  private start(document: JsonDocument, call: Call | null): Embedded {
    const name = oneLine(document.get('agent').at('name').string ?? 'Sub-agent', 60);
    if (!call) this.builder.marker(document.ref, 'info', `Sub-agent: ${name}`);
    return { document, builder: this.builder.subAgent(call, name) };
  }
}
