// A listed trace in words, for the Traces view and the quick pick.
import { basename } from 'node:path';
import type { ListedTrace } from '../../core/catalog/views';
import { dotted } from '../../core/display/text';
import { formatAge } from '../../core/display/units';
import { asLabel } from '../display/escape';

export function titleOf({ prompt, path }: ListedTrace, length?: number): string {
  return asLabel(prompt ?? basename(path), length);
}

export function ageOf({ isGrowing, modifiedMs }: ListedTrace): string {
  return isGrowing ? 'growing' : formatAge(Date.now() - modifiedMs);
}

/** Without the provider before it, since a side bar is narrow. */
function shortModelOf({ model, formatLabel }: ListedTrace): string {
  return asLabel(model?.split('/').at(-1) || formatLabel);
}

/** What tells it from its namesakes comes first, since the end is cut off. */
export function descriptionOf(trace: ListedTrace, fileName: string | false): string {
  const distinction = trace.distinction && asLabel(trace.distinction);
  return dotted(...new Set([distinction, ageOf(trace), shortModelOf(trace), fileName]));
}

export function iconNameOf({ isGrowing }: ListedTrace): string {
  return isGrowing ? 'pulse' : 'comment-discussion';
}
