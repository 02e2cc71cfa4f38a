import type { Builder } from '../../model/builder';
import type { Call } from '../../model/events';
import type { Node } from '../../source/node';

interface Prompt {
  call: Call | undefined;
  askedAt: number | null;
}

/** The time that calls spend waiting for the person's approval, which is not the agent's. */
export class Permissions {
  /** The latest call to start, which a prompt that names none is about. */
  started: Call | undefined;
  private readonly open = new Map<string | undefined, Prompt>();
  private readonly waits = new Map<Call, number>();
  private readonly denied = new Set<Call>();
  /** Prompts can overlap; the run waits from the first until none is left. */
  private waitingSince: number | null = null;

  ask(builder: Builder, data: Node): void {
    const callId = data.at('permissionRequest', 'toolCallId').string ?? data.at('toolCallId').string;
    const askedAt = builder.clock.now;
    if (this.open.size === 0) this.waitingSince = askedAt;
    const call = callId === undefined ? this.started : builder.findCall(callId);
    this.open.set(data.at('requestId').string, { call, askedAt });
  }

  /** Returns whether the person refused. */
  answer({ clock: { now }, trace }: Builder, data: Node): boolean {
    const id = data.at('requestId').string;
    const prompt = this.open.get(id);
    const isDenied = /^(?:denied|reject)/.test(data.at('result', 'kind').string ?? '');
    if (!prompt) return isDenied;
    const { call, askedAt } = prompt;
    this.open.delete(id);
    if (call && isDenied) this.denied.add(call);
    // A hook or a policy may answer in the person's place.
    const isByPerson = (data.at('decisionSource').string ?? 'human_response') === 'human_response';
    if (now === null || !isByPerson) return isDenied;
    if (call && askedAt !== null && now > askedAt) this.addWait(call, now - askedAt);
    const from = this.waitingSince;
    if (this.open.size > 0 || from === null || now <= from) return isDenied;
    trace.waits.push({ from, to: now });
    return isDenied;
  }

  /** Prompts that were open when the turn was cut short are never answered. */
  dismiss(): void {
    this.open.clear();
  }

  /** A sub-agent's waits hold up the call that started it too, so they are passed on. */
  settle(call: Call): { waitedMs: number; isDenied: boolean } {
    const waitedMs = this.waits.get(call) ?? 0;
    const host = call.thread.call;
    this.waits.delete(call);
    if (host && !host.resultRef && waitedMs > 0) this.addWait(host, waitedMs);
    return { waitedMs, isDenied: this.denied.delete(call) };
  }

  private addWait(call: Call, ms: number): void {
    this.waits.set(call, (this.waits.get(call) ?? 0) + ms);
  }
}
