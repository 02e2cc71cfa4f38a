import { type Line, meta, rollout } from './codex';
import { read, type Reading } from './traces';

export function readRollout(...lines: (Line | Line[])[]): Reading {
  return read(rollout(meta(), ...lines));
}
