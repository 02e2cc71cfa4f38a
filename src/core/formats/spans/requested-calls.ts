import type { Call } from '../../model/events';
import type { Ref } from '../../source/node';
import type { Branch } from './tree';

function take(counts: Map<string, number>, name: string): boolean {
  const count = counts.get(name) ?? 0;
  counts.set(name, count - 1);
  return count > 0;
}

/** Relates the calls that one trace's responses ask for to the tool spans that ran them. */
export class RequestedCalls {
  /** By call id, for tool spans that didn't record their arguments. */
  readonly inputs = new Map<string, Ref>();
  /** By call id: calls whose result a later request's history may still tell. */
  readonly withoutOutput = new Map<string, Call>();
  /** How many of the spans with each call id are still to be read. */
  private readonly ids = new Map<string, number>();
  private readonly spansByName = new Map<string, number>();
  private readonly spansWithoutId = new Map<string, number>();

  constructor(branches: readonly Branch[]) {
    for (const { span, echoOf } of branches) {
      if (!span.tool || echoOf) continue;
      const { name, callId } = span.tool;
      this.spansByName.set(name, (this.spansByName.get(name) ?? 0) + 1);
      if (callId) this.ids.set(callId, (this.ids.get(callId) ?? 0) + 1);
      else this.spansWithoutId.set(name, (this.spansWithoutId.get(name) ?? 0) + 1);
    }
  }

  /** The arguments that were asked for. They are let go with the last span of that id. */
  takeInput(id: string | null): Ref | undefined {
    if (!id) return undefined;
    const input = this.inputs.get(id);
    take(this.ids, id);
    if (this.ids.get(id) === 0) this.inputs.delete(id);
    return input;
  }

  /** Whether a tool span ran this request. Where either has no id, the tool's name decides, once for each span. */
  claimSpan(id: string | null, name: string): boolean {
    return id === null ? take(this.spansByName, name) : this.ids.has(id) || take(this.spansWithoutId, name);
  }
}
