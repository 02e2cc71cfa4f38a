// The rules of the ATIF validator, as faults. Whatever breaks them is still shown.
import type { z } from 'zod';
import { quote } from '../../display/text';
import type { Builder } from '../../model/builder';
import type { Fault } from '../../model/facts';
import type { JsonDocument } from '../../source/document';
import { isObject, type Node } from '../../source/node';
import { validate } from '../shared/validate';
import { reportNewerVersion } from '../shared/version';
import { AGENT_ONLY_KEYS, LATEST_MINOR, mediaPartSchema, ROOT_KEYS, stepSchema, textPartSchema } from './schemas';

const REFUSAL = 'an ATIF validator will refuse the file';
const MAX_RELATED = 20;
/** From this minor version on, `session_id` is optional and references are checked. */
export const EMBEDDING_MINOR = 7;

export class Validator {
  minor = LATEST_MINOR;
  private isNewer = false;
  private position = 0;
  private lastStepId = 0;
  private wasOutOfOrder = false;
  private readonly byMessage = new Map<string, Fault>();

  constructor(private readonly builder: Builder) {}

  checkRoot(root: JsonDocument, isEmbedded: boolean): void {
    const version = root.get('schema_version');
    if (version.exists || root.isWhole) this.checkVersion(version);
    if (!root.isWhole) return;
    const session = root.get('session_id');
    if (this.minor < EMBEDDING_MINOR && session.string === undefined && !isEmbedded) {
      this.refuse(session, `"session_id" must be a string before v1.${EMBEDDING_MINOR}`);
    }
    if (!root.count('steps')) this.refuse(root.get('steps'), '"steps" must be a list of at least one step');
    for (const key of root.keys) {
      if (ROOT_KEYS.has(key) || this.isNewer) continue;
      const node = root.get(key);
      this.builder.note(node, `Unknown member ${quote(key)}`);
      this.reportUnknownKey(node, key, 'trajectory');
    }
  }

  /** True if the node fits. A key that the schema doesn't know is reported, but is no misfit. */
  fits(node: Node, schema: z.ZodObject, what: string): boolean {
    if (validate(this.builder, node, schema, what) === undefined) {
      this.mergeRepeat();
      return false;
    }
    for (const key of isObject(node.value) && !this.isNewer ? Object.keys(node.value) : []) {
      if (!Object.hasOwn(schema.shape, key)) this.reportUnknownKey(node.at(key), key, what);
    }
    return true;
  }

  checkStep(step: Node): void {
    this.checkOrder(step.at('step_id'));
    if (step.value === undefined || !this.fits(step, stepSchema, 'step')) return;
    this.checkParts(step.at('message'));
    const source = step.at('source').string ?? '';
    const misplaced = (keys: string[]): string | undefined => keys.find((key) => step.at(key).exists);
    const key = source === 'agent' ? undefined : misplaced(AGENT_ONLY_KEYS);
    if (key) this.refuse(step.at(key), `"${key}" belongs on agent steps only, but this is a ${source} step`);
    const unearned =
      source === 'agent' && step.at('llm_call_count').value === 0 && misplaced(['metrics', 'reasoning_content']);
    if (unearned) this.refuse(step.at(unearned), `This step has "${unearned}" although its "llm_call_count" is 0`);
  }

  checkParts(content: Node): void {
    for (const part of content.items()) {
      const type = part.at('type').value;
      if (type === 'text') this.fits(part, textPartSchema, 'text part');
      else if (!this.isNewer) this.fits(part, mediaPartSchema, 'part');
    }
  }

  refuse(node: Node, fault: string): void {
    this.builder.fault('invalid-field', node, `${fault}; ${REFUSAL}.`);
    this.mergeRepeat();
  }

  /** For what does the reading no harm, or what only some validators refuse. */
  warn(node: Node, message: string): void {
    this.builder.fault('invalid-field', node, message, { severity: 'warning' });
    this.mergeRepeat();
  }

  private reportUnknownKey(node: Node, key: string, what: string): void {
    this.warn(node, `${quote(key)} is no field of an ATIF ${what} and belongs in "extra"; ${REFUSAL}.`);
  }

  private checkVersion(node: Node): void {
    const [, label, major, minor] = /^(ATIF-v)?(\d+)\.(\d+)$/.exec(node.string ?? '') ?? [];
    const latest = `ATIF-v1.${LATEST_MINOR}`;
    if (major === '1') this.minor = Number(minor);
    this.isNewer = Number(major) > 1 || this.minor > LATEST_MINOR;
    if (label && this.isNewer) {
      reportNewerVersion(this.builder, node, quote(node.string ?? ''), latest);
    } else if (!label || major !== '1') {
      const found = node.string === undefined ? 'no string' : quote(node.string);
      this.refuse(node, `"schema_version" is ${found}, but must be one of "ATIF-v1.0" to "${latest}"`);
    }
  }

  /** A step that fits either its place or the step before it is in order, so that one slip is one finding. */
  private checkOrder(id: Node): void {
    const expected = this.lastStepId + 1;
    const { number = expected } = id;
    this.lastStepId = number;
    const isOutOfOrder = number !== ++this.position && number !== expected;
    if (isOutOfOrder && !this.wasOutOfOrder) {
      const message = `"step_id" is ${number} where ${expected} is due, so a step is missing, repeated or out of place; ${REFUSAL}.`;
      this.builder.fault('sequence-order', id, message);
    }
    this.wasOutOfOrder = isOutOfOrder;
  }

  /** A producer makes the same slip in every step. That is one finding, which links the other places. */
  private mergeRepeat(): void {
    const { faults } = this.builder.trace.facts;
    const fault = faults.at(-1);
    if (!fault) return;
    const first = this.byMessage.get(fault.message);
    if (!first) this.byMessage.set(fault.message, fault);
    else if (first !== fault) {
      faults.pop();
      first.related ??= [];
      if (first.related.length < MAX_RELATED) first.related.push({ ref: fault.ref, message: 'The same again' });
    }
  }
}
