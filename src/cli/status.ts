import { type CallStatus, isFailure } from '../core';
import { paint } from './output';

export function paintStatus(status: CallStatus, text: string): string {
  if (status === 'ok') return paint.green(text);
  return isFailure(status) ? paint.red(text) : paint.yellow(text);
}
