import './Markdown.css';
import { createElement, type CSSProperties, memo, type ReactNode } from 'react';
import { proseOf } from '../../core/display/prose/blocks';
import type { ProsePiece } from '../../core/display/prose/pieces';
import { inert } from '../../core/display/text';
import { Highlighted } from './Highlighted';

function draw(piece: ProsePiece, key: number): ReactNode {
  if (typeof piece === 'string') return piece;
  const { tag, role, children, hang, language } = piece;
  if (tag === 'pre') {
    return (
      <pre key={key} className="code">
        {children.map((child, index) =>
          typeof child === 'string' ? <Highlighted key={index} text={child} language={language} /> : draw(child, index),
        )}
      </pre>
    );
  }
  const style = hang === undefined ? undefined : ({ '--hang': hang } as CSSProperties);
  return createElement(tag, { key, className: role && `prose-${role}`, style }, children.map(draw));
}

interface Props {
  text: string;
  isTyped?: boolean;
  isPlain?: boolean;
}

/** Trace text as prose. Hidden marks stay in the page, so that a search finds the stored text there. */
export const Markdown = memo(function Markdown({ text, isTyped, isPlain }: Props): ReactNode {
  return (
    <div className="markdown">
      {isPlain ? <p className="prose-verbatim">{inert(text)}</p> : proseOf(inert(text), isTyped).map(draw)}
    </div>
  );
});
