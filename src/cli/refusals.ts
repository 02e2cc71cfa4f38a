// What is said of a file that can't be used.
import { causeOf, Refusal } from '../core';
import { warn } from './output';

export function nameOf(path: string): string {
  return path === '-' ? 'standard input' : path;
}

export function refusalOf(path: string, cause: string): Refusal {
  return new Refusal(`${nameOf(path)}: ${cause}`);
}

/** For `catch`: puts the file's name before the cause. */
export function refusing(path: string): (error: unknown) => never {
  return (error) => {
    throw refusalOf(path, causeOf(error));
  };
}

/** For a file that was only found in a folder. */
export function warnPassedOver(path: string, reason: string): void {
  warn(`${path} is passed over: ${reason}`);
}
