// Which remedies a trace's format can take, and their words. It is cheap, as each finding that is shown asks.
import { FORMATS } from '../../formats';
import type { Mending } from '../../formats/mending/mending';
import type { Remedy } from '../../model/remedy';
import type { Trace } from '../../model/trace';
import type { SourceFile } from '../../source/file';
import type { Ref } from '../../source/node';

/** Streams are not mended: each block is spread over several events, and no agent resumes from one. */
export function mendingOf(trace: Trace): Mending | undefined {
  return trace.facts.streams > 0 ? undefined : FORMATS.find(({ id }) => id === trace.format)?.mending;
}

/** Such a remedy may bring records to light or take some away, so it comes before the others. */
export function isForDamage({ kind }: Remedy): boolean {
  return kind === 'part-records' || kind === 'drop-damage' || kind === 'replace-bytes';
}

/** A command, for a button or a Quick Fix. */
export function titleOf(remedy: Remedy): string {
  switch (remedy.kind) {
    case 'answer-call':
      return 'Answer the call as interrupted';
    case 'move-result':
      return 'Move the result to its call';
    case 'drop':
      return `Drop ${remedy.what}`;
    case 'set':
      return remedy.title;
    case 'rename-call':
      return 'Give the call a new id';
    case 'renew-id':
      return 'Give the record a new id';
    case 'move-first':
      return `Move ${remedy.what} to the front`;
    case 'replace-images':
      return remedy.images.length > 1
        ? `Replace ${remedy.images.length} images by notes`
        : 'Replace the image by a note';
    case 'relink':
      return 'Link the record to the one before it';
    case 'remove-half':
      return 'Remove the half character';
    case 'part-records':
      return 'Put the records on lines of their own';
    case 'drop-damage':
      return 'Drop the damaged record';
    case 'replace-bytes':
      return 'Write U+FFFD for the stray bytes';
    case 'mask-key':
      return 'Mask the key';
  }
}

/** After one stray quote, brackets no longer tell where an edit belongs. A log loses only that line. */
function isBrokenDocument({ damage }: Trace, file: SourceFile): boolean {
  return damage.length > 0 && !file.isLog && damage.some(({ kind }) => kind === 'syntax');
}

/** `ref` is the place of the finding that names the remedy. */
export function canApply(trace: Trace, remedy: Remedy, ref: Ref): boolean {
  const { kind } = remedy;
  const { file, start, end } = ref;
  if (!trace.files.includes(file) || trace.traits.scripted) return false;
  if (kind === 'part-records' || kind === 'replace-bytes') return true;
  if (kind === 'remove-half' || kind === 'mask-key') return trace.facts.streams === 0;
  const mending = mendingOf(trace);
  if (!mending) return false;
  if (kind === 'drop-damage') return file.isLog;
  if (isBrokenDocument(trace, file)) return false;
  if (kind === 'relink' || kind === 'renew-id') return mending.chain !== undefined;
  if (mending.isEntry?.(file.stored(file.refTo(start, end))) === false) return false;
  return kind !== 'answer-call' || mending.resultFor({ ...remedy, value: file.stored(remedy.call) }) !== null;
}
