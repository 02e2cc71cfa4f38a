// One finding's fix, as edits of a text that an editor holds.
import { tokenOf } from '../analysis/location';
import { checkTrace, readTrace } from '../session/read-trace';
import { runInSlices } from '../slices';
import { EditedBytes } from '../source/edited';
import type { Position } from '../source/positions';
import { Refusal } from '../source/refusal';
import type { Input } from '../source/storage';
import { renumber } from './fixes/numbers';
import { isForDamage, mendingOf } from './fixes/offer';
import { editsFor } from './fixes/pass';
import type { RepairOptions } from './repair';

export interface TextEdit {
  from: Position;
  to: Position;
  text: string;
}

/** A finding as it was shown. */
export interface Shown extends Position {
  rule: string;
  message: string;
}

/** Checks the very text that will be edited, so that a fix can't land on one that has changed since it was offered. */
export async function quickFix(input: Input, shown: Shown, options: RepairOptions = {}): Promise<TextEdit[]> {
  const { trace, check } = await checkTrace(await readTrace(input, { ...options, linked: false }), options);
  const finding = check.findings.find(({ rule, message, ref }) => {
    // A sub-agent's log is read here as a session of its own, which may add that history is lost to the message.
    if (rule !== shown.rule || !message.startsWith(shown.message)) return false;
    const { line, column } = tokenOf(ref);
    return line === shown.line && column === shown.column;
  });
  if (!finding) throw new Refusal('The text has changed since it was checked, so the fix was not applied.');
  const { edits } = await runInSlices(editsFor(trace, [finding]), options.signal);
  const [first] = edits;
  if (!first || !finding.remedy) throw new Refusal("This can't be mended without a guess, so nothing was changed.");

  const { bytes, positions } = finding.ref.file;
  let edited = new EditedBytes(bytes).with(edits);
  const key = mendingOf(trace)?.numberKey;
  if (key && !isForDamage(finding.remedy)) edited = edited.with(await runInSlices(renumber(edited, key, first.start)));
  return edited.edits().map(({ start, end, bytes: text }) => ({
    from: positions.at(start),
    to: positions.at(end),
    text: text.toString(),
  }));
}
