// What the ATIF validator demands. Whatever falls short of it is still shown.
import type { z } from 'zod';
import { quote } from '../../display/text';
import type { Builder } from '../../model/builder';
import { type BadField, type FieldDemand, inWords } from '../../model/observations';
import type { JsonDocument } from '../../source/document';
import { isObject, type Node } from '../../source/node';
import { Numbering } from '../shared/numbering';
import { fit } from '../shared/validate';
import { AGENT_ONLY_KEYS, LATEST_MINOR, mediaPartSchema, ROOT_KEYS, stepSchema, textPartSchema } from './schemas';

const LATEST = `ATIF-v1.${LATEST_MINOR}`;
const MAX_REPEATS = 20;
/** Current validators apply the latest rules to every version. */
const SESSION_DEMAND = {
  field: 'session_id',
  expected: 'a string',
  refusedBy: 'an older validator',
  isTolerated: true,
};
/** From this minor version on, `session_id` is optional and references are checked. */
export const EMBEDDING_MINOR = 7;

export class Validator {
  minor = LATEST_MINOR;
  private isNewer = false;
  private readonly stepIds: Numbering;
  private readonly slips = new Map<string, BadField>();

  constructor(private readonly builder: Builder) {
    this.stepIds = new Numbering(builder, 'step_id', 'step');
  }

  checkRoot(root: JsonDocument, isEmbedded: boolean): void {
    const version = root.get('schema_version');
    // Left out, it is taken as the latest.
    if (version.value !== undefined) this.checkVersion(version);
    if (!root.isWhole) return;
    const session = root.get('session_id');
    if (this.minor < EMBEDDING_MINOR && session.string === undefined && !isEmbedded)
      this.note(session, { holder: `v1.${this.minor} trajectory`, ...SESSION_DEMAND });
    if (!root.count('steps'))
      this.refuse(root.get('steps'), { holder: 'trajectory', field: 'steps', expected: 'a list of at least one step' });
    for (const key of root.keys) {
      if (ROOT_KEYS.has(key) || this.isNewer) continue;
      const node = root.get(key);
      this.builder.note(node, `Unknown member ${quote(key)}`);
      this.refuseUnknown(node, key, 'trajectory');
    }
  }

  /** True if the node fits. A key that the schema doesn't know is noted, but is no misfit. */
  fits(node: Node, schema: z.ZodObject, holder: string): boolean {
    const { misfit } = fit(node, schema, holder);
    if (misfit) this.note(...misfit);
    for (const key of !misfit && !this.isNewer && isObject(node.value) ? Object.keys(node.value) : []) {
      if (!Object.hasOwn(schema.shape, key)) this.refuseUnknown(node.at(key), key, holder);
    }
    return !misfit;
  }

  checkStep(step: Node): void {
    this.stepIds.next(step);
    if (step.value === undefined || !this.fits(step, stepSchema, 'step')) return;
    this.checkParts(step.at('message'));
    const source = step.at('source').string ?? '';
    const refuseAny = (keys: string[], expected: string): void => {
      const field = keys.find((key) => step.at(key).exists);
      if (field) this.refuse(step.at(field), { holder: `${source} step`, field, expected, isMisplaced: true });
    };
    if (source !== 'agent') refuseAny(AGENT_ONLY_KEYS, 'on agent steps only');
    else if (step.at('llm_call_count').value === 0)
      refuseAny(['metrics', 'reasoning_content'], 'only where "llm_call_count" is not 0');
  }

  checkParts(content: Node): void {
    for (const part of content.items()) {
      if (part.at('type').value === 'text') this.fits(part, textPartSchema, 'text part');
      else if (!this.isNewer) this.fits(part, mediaPartSchema, 'part');
    }
  }

  refuse(node: Node, demand: FieldDemand): void {
    this.note(node, { ...demand, refusedBy: 'an ATIF validator' });
  }

  /** A producer makes the same slip in every step, so the first stands for all and links the others. */
  note(node: Node, demand: FieldDemand): void {
    const key = JSON.stringify([demand, demand.isMisplaced || inWords(node.value)]);
    const first = this.slips.get(key);
    if (!first) this.slips.set(key, this.builder.saw.badField(node, demand));
    else if ((first.repeats ??= []).length < MAX_REPEATS) first.repeats.push(node.ref());
  }

  private refuseUnknown(node: Node, field: string, holder: string): void {
    this.refuse(node, { holder, field, expected: 'in "extra"', isMisplaced: true, isTolerated: true });
  }

  private checkVersion(node: Node): void {
    const [, label, major, minor] = /^(ATIF-v)?(\d+)\.(\d+)$/.exec(node.string ?? '') ?? [];
    if (major === '1') this.minor = Number(minor);
    this.isNewer = Number(major) > 1 || this.minor > LATEST_MINOR;
    if (label && (this.isNewer || major === '1')) this.builder.saw.version(node, node.string, LATEST);
    else this.refuse(node, { holder: 'trajectory', field: 'schema_version', expected: `"ATIF-v1.0" to "${LATEST}"` });
  }
}
