import * as z from 'zod';
import { plural } from '../../display/units';
import type { Builder } from '../../model/builder';
import type { FinalState } from '../../model/script';
import type { Section } from '../../model/values';
import { decoders } from '../../source/decoders';
import { isObject, type Node, valueAt } from '../../source/node';
import { factOf, factsOf, filled } from '../shared/sections';
import { validate } from '../shared/validate';

const requestsSchema = z.object({ model_requests: z.int().nonnegative() });
const workspaceSchema = z.object({ workspace_after: z.object({}) });

function filesOf(workspace: unknown): [string, unknown][] {
  return Object.entries(isObject(workspace) ? workspace : {});
}

function describeSummary(record: unknown): Section[] {
  const summary = valueAt(record, 'harness_summary');
  return filled([
    {
      title: 'Requests',
      facts: factsOf(summary, { model_requests: 'Streaming', non_streaming_requests: 'Not streaming' }),
    },
    {
      title: 'Workspace after the run, with content hashes',
      facts: filesOf(valueAt(summary, 'workspace_after')).flatMap(([path, hash]) => factOf(path, hash)),
    },
  ]);
}

const DETAIL = decoders('conformance-golden', { describeSummary });

/** The last line, which the test harness adds: a case's invariants are judged by it. */
export function readSummary(builder: Builder, record: Node): FinalState {
  const summary = record.at('harness_summary');
  const workspace = summary.at('workspace_after');
  const files = new Map(filesOf(workspace.value).map(([path]) => [path, workspace.at(path).ref()]));
  const event = builder.step(record, 'Harness summary', null, { describe: DETAIL.describeSummary });
  const count = validate(builder, summary, requestsSchema, 'harness summary', event)?.model_requests;
  const hasFiles = isObject(summary.value) && validate(builder, summary, workspaceSchema, 'harness summary', event);
  if (count !== undefined) event.label += `: ${plural(count, 'model request')}`;
  return {
    requests: count === undefined ? null : { count, ref: summary.at('model_requests').ref() },
    workspace: hasFiles ? { files, ref: workspace.ref() } : null,
  };
}
