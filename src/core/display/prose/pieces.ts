// Prose as a tree whose strings, joined, are exactly the text. A Markdown library would not do: it takes
// `__init__`, `2*3*4`, `\.` and a pasted `# comment` for markup, and what it takes is gone.

export type ProsePiece = string | Shape;

export interface Shape {
  tag: 'p' | 'pre' | 'table' | 'tbody' | 'tr' | 'th' | 'td' | 'strong' | 'em' | 'code' | 'span';
  /** Also its class on a page. Only a `mark`, inside a line, and `syntax`, around a block, are not drawn. */
  role?: Role;
  children: ProsePiece[];
  /** For an item: the width of its indent and its sign, in characters. */
  hang?: number;
  /** For fenced code. */
  language?: string;
}

type Role = 'mark' | 'syntax' | 'faint' | 'sign' | 'link' | 'item' | 'verbatim' | 'title' | 'heading' | Alignment;
export type Alignment = 'center' | 'right';

export function span(role: Role, text: string): Shape {
  return { tag: 'span', role, children: [text] };
}

export function isHidden(piece: ProsePiece): boolean {
  return typeof piece !== 'string' && (piece.role === 'mark' || piece.role === 'syntax');
}

/** As it was written. */
export function sourceOf(piece: ProsePiece): string {
  return typeof piece === 'string' ? piece : piece.children.map(sourceOf).join('');
}
