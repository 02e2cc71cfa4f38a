import { sentenceCase } from '../../display/words';
import type { Fact, Section } from '../../model/values';
import type { JsonDocument } from '../../source/document';
import { valueAt } from '../../source/node';
import { factOf, filled, itemsOf } from '../shared/sections';
import { measurementFacts } from './measurements';

/** Any other field is labelled by its own name. */
const LABELS: Partial<Record<string, string>> = {
  evidence_state: 'Evidence',
  parent_id: 'Comes after',
  critical_path_note: 'Critical path',
  primary_resource: 'Main resource',
  secondary_resources: 'Other resources',
  source_ids: 'Sources',
  started_at: 'Started',
  ended_at: 'Ended',
  captured_at: 'Captured',
  success: 'Succeeded',
  timeline_semantics: 'Timeline',
};

function factsOf(holder: unknown, ...keys: string[]): Fact[] {
  return keys.flatMap((key) => factOf(LABELS[key] ?? sentenceCase(key), valueAt(holder, key)));
}

function recorded(...facts: Fact[][]): Fact[] {
  return facts.flat().filter(({ value }) => value !== null);
}

function resourceFacts(resources: unknown): Fact[] {
  return (Array.isArray(resources) ? resources : []).map((resource) => {
    const text = (key: string): string | undefined => itemsOf([valueAt(resource, key)])[0];
    return {
      label: text('resource') ?? 'resource',
      value: text('role') ?? null,
      state: text('state'),
      note: text('detail'),
    };
  });
}

const INTERPRETATION = ['why', 'where', 'critical_path_note', 'primary_resource', 'secondary_resources'];

/** `timeline` is left out on purpose: its numbers are layout, and would be taken for time. */
export function describeEvent(event: unknown): Section[] {
  const observed = valueAt(event, 'observed');
  const identity = factsOf(event, 'kind', 'evidence_state', 'parent_id');
  const meaning = factsOf(valueAt(event, 'interpretation'), ...INTERPRETATION);
  const ending = recorded(factsOf(observed, 'exit_code', 'started_at', 'ended_at'));
  return filled([
    { title: 'Event', facts: recorded(identity, meaning, factsOf(event, 'source_ids')) },
    { title: 'Measurements', facts: [...ending, ...measurementFacts(observed)] },
    { title: 'Resources', facts: resourceFacts(valueAt(event, 'resources')) },
    { title: 'Limitations', items: itemsOf(valueAt(event, 'limitations')) },
  ]);
}

export function describeTrace(document: JsonDocument): Section[] {
  const member = (key: string): unknown => document.get(key).value;
  const setting = factsOf(member('environment'), 'repository', 'fixture', 'operating_system', 'processor');
  const capture = ['trace_id', 'captured_at', 'timeline_semantics', 'source_ids'];
  return filled([
    { title: 'Task', facts: factsOf(member('task'), 'prompt', 'category', 'result', 'success', 'evidence_state') },
    { title: 'Agent', facts: factsOf(member('agent'), 'name', 'model', 'harness', 'harness_version', 'disclosure') },
    { title: 'Environment', facts: [...setting, ...measurementFacts(member('environment'))] },
    { title: 'Capture', facts: capture.flatMap((key) => factsOf({ [key]: member(key) }, key)) },
    { title: 'Transformations', items: itemsOf(member('transformations')) },
    { title: 'Limitations', items: itemsOf(member('limitations')) },
  ]);
}
