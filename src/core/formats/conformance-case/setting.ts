// Everything in a case besides its script and invariants: what it is for, and the host that it assumes.
import * as z from 'zod';
import { oneLine, quote } from '../../display/text';
import type { Builder } from '../../model/builder';
import type { Section } from '../../model/values';
import type { JsonDocument } from '../../source/document';
import { isObject, type Node } from '../../source/node';
import { factOf, factsOf, filled } from '../shared/sections';
import { validate } from '../shared/validate';

/** The runner aborts on any other value. */
const SCHEMAS: Record<string, z.ZodType> = {
  model: z.string(),
  user_message: z.string(),
  mode: z.enum(['agent', 'plan', 'operate']).nullish(),
  approval_mode: z.enum(['suggest', 'auto', 'bypass', 'never']).nullish(),
};

const SETTINGS = {
  description: 'Description',
  mode: 'Mode',
  approval_mode: 'Approval mode',
  auto_approve: 'Approves automatically',
  allow_shell: 'Shell allowed',
  trusted_workspace: 'Trusted workspace',
};

function driverRule(rule: Node): string {
  const text = rule.at('when', 'delta_contains').string;
  const condition = text === undefined ? '' : ` that contains ${quote(text)}`;
  const event = rule.at('when', 'event').string ?? 'unnamed';
  return `On the first ${event} event${condition}: ${rule.at('action').string ?? 'no action'}`;
}

export function readSetting(builder: Builder, document: JsonDocument): Section[] {
  for (const [key, schema] of Object.entries(SCHEMAS)) validate(builder, document.get(key), schema, `case's ${key}`);
  const files = document.get('workspace_files').value;
  return filled([
    {
      title: 'Case',
      facts: Object.entries(SETTINGS).flatMap(([key, label]) => factOf(label, document.get(key).value)),
    },
    { title: 'Driver', items: document.get('driver').items().map(driverRule) },
    {
      title: 'Workspace before the run',
      facts: Object.entries(isObject(files) ? files : {}).flatMap(([path, content]) =>
        factOf(path, typeof content === 'string' ? oneLine(content) || '(empty)' : content),
      ),
    },
    {
      title: 'Platform',
      facts: factsOf(document.get('recorded_platform').value, {
        recorded_on: 'Recorded on',
        os: 'Operating system',
        shell: 'Shell',
        sandbox_enforcement: 'Sandbox',
        no_new_privs_active: 'No new privileges',
        host_tools: 'Host tools',
      }),
    },
  ]);
}
