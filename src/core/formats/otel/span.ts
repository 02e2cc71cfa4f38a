import * as z from 'zod';
import { oneLine } from '../../display/text';
import { decodeJson } from '../../model/body';
import type { Builder } from '../../model/builder';
import { digestOf } from './digest';
import type { Node, Ref } from '../../source/node';
import { describe, validateOrShow } from '../shared/validate';
import { Attributed, type Attributes } from './attributes';
import { hasUsage, NAMES, type Role, roleOf } from './conventions';
import { idOf, nanosecondsOf } from './exact';
import { fieldOf, type Path, pathIn, PATHS } from './shapes';

export interface ToolFacts {
  name: string;
  callId: string | null;
  digest: string;
}

/** What is kept of a span until all are known. Its payload is read again from `ref`. */
export interface Span {
  ref: Ref;
  traceId: string;
  id: string | null;
  parentId: string | null;
  parentPath: Path;
  name: string;
  start: bigint | null;
  end: bigint | null;
  endPath: Path;
  role: Role;
  hasUsage: boolean;
  failed: boolean;
  tool: ToolFacts | null;
}

const MICROSECOND = 1000n;
const spanSchema = z.object({});

export function hasFailed(span: unknown, attributes: Attributes): boolean {
  const code = fieldOf(span, PATHS.status) ?? attributes.value('otel.status_code');
  if (code === 2 || (typeof code === 'string' && /error$|^2$/i.test(code))) return true;
  return attributes.value('error') === true || attributes.text(['error.type']) !== undefined;
}

/** Jaeger lists references, of which only some are to a parent. */
function parentPathOf(node: Node): Path {
  const references = node.at('references').items();
  const index = references.findIndex((reference) => reference.at('refType').string === 'CHILD_OF');
  return pathIn(node.value, PATHS.parentId) ?? ['references', Math.max(0, index), 'spanID'];
}

function timeOf(builder: Builder, field: Node, unit: bigint): bigint | null {
  const time = nanosecondsOf(field, unit);
  if (time === null && field.exists) {
    const message = `This time is ${describe(field.value)}, but must be a number or an ISO time, so the span's duration is unknown.`;
    builder.fault('invalid-field', field, message);
  }
  return time;
}

/** Protobuf writes a time that was never set as 0. */
function timesOf(builder: Builder, node: Node): Pick<Span, 'start' | 'end' | 'endPath'> {
  const startPath = pathIn(node.value, PATHS.start) ?? PATHS.start[0];
  const endPath = pathIn(node.value, PATHS.end);
  const unit = startPath[0] === 'startTime' && !endPath ? MICROSECOND : 1n;
  const start = timeOf(builder, node.at(...startPath), unit) || null;
  if (endPath) return { start, end: timeOf(builder, node.at(...endPath), unit) || null, endPath };
  const length = timeOf(builder, node.at('duration'), unit);
  return { start, end: start === null || length === null ? null : start + length, endPath: ['duration'] };
}

function toolFactsOf(span: Attributed, spanName: string): ToolFacts {
  return {
    name: span.attributes.text(NAMES.tool) ?? spanName.replace(/^execute_tool /, ''),
    callId: span.attributes.text(NAMES.callId) ?? null,
    digest: digestOf(decodeJson(span.get(NAMES.arguments)?.value)),
  };
}

export function readSpan(builder: Builder, node: Node): Span | null {
  if (!validateOrShow(builder, node, spanSchema, 'span')) return null;
  const { trace } = builder;
  const field = (paths: readonly [Path, ...Path[]]): Node => node.at(...(pathIn(node.value, paths) ?? paths[0]));
  const span = new Attributed(node);
  const name = trace.intern(oneLine(field(PATHS.name).string ?? '', 120) || 'Span without a name');
  const role = roleOf(span.attributes);
  const parentPath = parentPathOf(node);
  const id = idOf(field(PATHS.spanId));
  if (id === null) {
    builder.fault('invalid-field', field(PATHS.spanId), 'This span has no id, so no span can be nested under it.');
  }
  return {
    ref: node.ref(),
    traceId: trace.intern(idOf(field(PATHS.traceId)) ?? ''),
    id,
    parentId: idOf(node.at(...parentPath)),
    parentPath,
    name,
    ...timesOf(builder, node),
    role,
    hasUsage: hasUsage(span.attributes),
    failed: hasFailed(node.value, span.attributes),
    tool: role === 'tool' ? toolFactsOf(span, name) : null,
  };
}
