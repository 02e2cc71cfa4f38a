import type { Fact, Section } from '../../model/values';
import type { JsonDocument } from '../../source/document';
import { valueAt } from '../../source/node';
import { factOf, factsOf, filled, itemsOf } from '../shared/sections';
import { measurementFacts } from './measurements';

function resourceFacts(resources: unknown): Fact[] {
  return (Array.isArray(resources) ? resources : []).map((resource) => {
    const [label, role, state, note] = ['resource', 'role', 'state', 'detail'].map(
      (key) => itemsOf([valueAt(resource, key)])[0],
    );
    return { label: label ?? 'resource', value: role ?? null, state, note };
  });
}

/** `timeline` is left out on purpose: its numbers are layout, and would be taken for time. */
export function describeEvent(event: unknown): Section[] {
  const observed = valueAt(event, 'observed');
  const ending = factsOf(observed, { exit_code: 'Exit code', started_at: 'Started', ended_at: 'Ended' });
  return filled([
    {
      title: 'Event',
      facts: [
        ...factsOf(event, { kind: 'Kind', evidence_state: 'Evidence', parent_id: 'Comes after' }),
        ...factsOf(valueAt(event, 'interpretation'), {
          why: 'Why',
          where: 'Where',
          critical_path_note: 'Critical path',
          primary_resource: 'Main resource',
          secondary_resources: 'Other resources',
        }),
        ...factsOf(event, { source_ids: 'Sources' }),
      ].filter(({ value }) => value !== null),
    },
    { title: 'Measurements', facts: [...ending.filter(({ value }) => value !== null), ...measurementFacts(observed)] },
    { title: 'Resources', facts: resourceFacts(valueAt(event, 'resources')) },
    { title: 'Limitations', items: itemsOf(valueAt(event, 'limitations')) },
  ]);
}

export function describeTrace(document: JsonDocument): Section[] {
  const member = (key: string): unknown => document.get(key).value;
  const environment = member('environment');
  return filled([
    {
      title: 'Task',
      facts: factsOf(member('task'), {
        prompt: 'Prompt',
        category: 'Category',
        result: 'Result',
        success: 'Succeeded',
        evidence_state: 'Evidence',
      }),
    },
    {
      title: 'Agent',
      facts: factsOf(member('agent'), {
        name: 'Name',
        model: 'Model',
        harness: 'Harness',
        harness_version: 'Harness version',
        disclosure: 'Disclosure',
      }),
    },
    {
      title: 'Environment',
      facts: [
        ...factsOf(environment, {
          repository: 'Repository',
          fixture: 'Fixture',
          operating_system: 'Operating system',
          processor: 'Processor',
        }),
        ...measurementFacts(environment),
      ],
    },
    {
      title: 'Capture',
      facts: [
        ...factOf('Trace id', member('trace_id')),
        ...factOf('Captured', member('captured_at')),
        ...factOf('Timeline', member('timeline_semantics')),
        ...factOf('Sources', member('source_ids')),
      ],
    },
    { title: 'Transformations', items: itemsOf(member('transformations')) },
    { title: 'Limitations', items: itemsOf(member('limitations')) },
  ]);
}
