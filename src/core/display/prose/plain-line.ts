import { inlinePieces } from './inline';
import { isHidden, type ProsePiece } from './pieces';

/** A lone `#` within the line may be a comment's or a number's. */
const HEADING_SIGN = /(?<=^| )#{2,6} /g;

function drawn(pieces: ProsePiece[]): string {
  const shown = pieces.filter((piece) => !isHidden(piece));
  return shown.map((piece) => (typeof piece === 'string' ? piece : drawn(piece.children))).join('');
}

/** Prose that was joined into one line, without its marks. Code keeps all of its signs. */
export function plainLine(line: string): string {
  const pieces = inlinePieces(line.replace(/^# /, ''), 'mark');
  return drawn(pieces.map((piece) => (typeof piece === 'string' ? piece.replace(HEADING_SIGN, '') : piece)));
}
