import './Tag.css';
import type { ReactNode } from 'react';
import { oneLine } from '../../core/display/text';
import type { Tone } from './Icon';

/** A short qualifier, such as an evidence state. */
export function Tag({ text, tone = 'muted' }: { text: string; tone?: Tone }): ReactNode {
  return <span className={`tag ellipsis tone-${tone}`}>{oneLine(text)}</span>;
}
