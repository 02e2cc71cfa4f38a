// What a refusal says that a field must be.
import { quote } from '../../display/text';
import { isObject } from '../../source/node';

export interface Constraint {
  /** Completes "the field …". */
  fault: string;
  isBroken: (value: unknown) => boolean;
  /** The provider does without the field. */
  isOptional?: boolean;
}

function lengthLimitIn(text: string): Constraint {
  const limit = Number(/maximum length (\d+)/.exec(text)?.[1]);
  const isOfKind = (value: unknown): value is string | unknown[] =>
    text.includes('array too') ? Array.isArray(value) : typeof value === 'string';
  const fault = limit === 0 ? 'is not empty' : `is longer than the limit of ${limit}`;
  return { fault, isBroken: (value) => isOfKind(value) && value.length > limit, isOptional: limit === 0 };
}

export function constraintIn(text: string): Constraint | undefined {
  const [, id, prefix] = /\.id: (\S+)\. Expected an ID that (?:begins with (\w+)|contains)/.exec(text) ?? [];
  if (id) {
    const fault = prefix ? `does not begin with ${quote(prefix)}` : 'has characters that an id may not';
    return { fault, isBroken: (value) => value === id, isOptional: true };
  }
  const start = /String should match pattern \^(\w+_)/.exec(text)?.[1];
  if (start) {
    const isBroken = (value: unknown): boolean => typeof value === 'string' && !value.startsWith(start);
    return { fault: `does not begin with ${quote(start)}`, isBroken };
  }
  const unsupported = /Invalid value: (\S+)\. Supported values/.exec(text)?.[1];
  if (unsupported)
    return { fault: `is ${quote(unsupported)}, which is not allowed there`, isBroken: (one) => one === unsupported };
  if (/(?:string|array) too long/.test(text)) return lengthLimitIn(text);
  if (/Missing required parameter|Field required/.test(text))
    return { fault: 'is missing', isBroken: (one) => one === undefined || one === null };
  if (text.includes('empty string')) return { fault: 'is empty', isBroken: (one) => one === '' };
  if (text.includes('empty array'))
    return { fault: 'is an empty list', isBroken: (one) => Array.isArray(one) && one.length === 0, isOptional: true };
  if (/Unknown parameter|Extra inputs/.test(text))
    return { fault: 'is not known to the provider', isBroken: (one) => one !== undefined, isOptional: true };
  if (/valid dict|be an object/.test(text))
    return { fault: 'is not an object', isBroken: (one) => one !== undefined && !isObject(one) };
  if (text.includes('Expected a valid URL'))
    return { fault: 'is not a URL', isBroken: (url) => typeof url === 'string' && !/^(?:https?|data):/.test(url) };
  return undefined;
}
