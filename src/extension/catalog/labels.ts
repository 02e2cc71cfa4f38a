// A listed trace in words, for the Traces view and the quick pick.
import { basename } from 'node:path';
import type { ListedTrace } from '../../core/catalog/views';
import { formatAge } from '../../core/display/units';
import { asLabel } from '../display/escape';

export function titleOf({ prompt, path }: ListedTrace, length?: number): string {
  return asLabel(prompt ?? basename(path), length);
}

export function ageOf({ isGrowing, modifiedMs }: ListedTrace): string {
  return isGrowing ? 'growing' : formatAge(Date.now() - modifiedMs);
}

/** Without the provider before it, since a side bar is narrow. */
export function shortModelOf({ model, formatLabel }: ListedTrace): string {
  return asLabel(model?.split('/').at(-1) || formatLabel);
}

export function iconNameOf({ isGrowing }: ListedTrace): string {
  return isGrowing ? 'pulse' : 'comment-discussion';
}
