import './Markdown.css';
import type { Element, Root, RootContent } from 'hast';
import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components, type ExtraProps } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import type { Processor } from 'unified';
import { inert, oneLine } from '../../core/display/text';
import { Icon } from '../controls/Icon';
import { Highlighted } from './Highlighted';
import { markdownPieces } from '../../core/rendering/markdown-pieces';

/** Tags stay the text they are, and so do definitions, which would otherwise vanish from the page. */
function keepAsText(this: Processor): void {
  const data = this.data() as { micromarkExtensions?: unknown[] };
  (data.micromarkExtensions ??= []).push({
    disable: { null: ['htmlFlow', 'htmlText', 'definition', 'gfmFootnoteDefinition'] },
  });
}

/** A character reference such as `&#x202E;` becomes a control character only while parsing. */
function spellOutControls(): (tree: Root) => void {
  return (tree) => {
    const nodes: RootContent[] = [...tree.children];
    for (let node = nodes.pop(); node; node = nodes.pop()) {
      if (node.type === 'text') node.value = inert(node.value);
      else if (node.type === 'element') nodes.push(...node.children);
    }
  };
}

function textOf(node: Element | undefined): string {
  return node?.children.map((child) => (child.type === 'text' ? child.value : '')).join('') ?? '';
}

/** A message's headings are no part of the page's outline. */
function Heading({ node, children }: ExtraProps & { children?: ReactNode }): ReactNode {
  return <p className={`markdown-heading markdown-${node?.tagName}`}>{children}</p>;
}

/** The parser completes a bare address with its scheme, and escapes it. */
function spellsOut(text: string, href: string): boolean {
  const escaped = encodeURI(text.toWellFormed());
  return text !== '' && (href.endsWith(text) || href.endsWith(escaped));
}

const COMPONENTS: Components = {
  h1: Heading,
  h2: Heading,
  h3: Heading,
  h4: Heading,
  h5: Heading,
  h6: Heading,
  a: ({ node, href, children }) => (
    <>
      <span className="markdown-link">{children}</span>
      {href && !spellsOut(textOf(node), href) && <span className="muted"> ({oneLine(href)})</span>}
    </>
  ),
  img: ({ alt, src }) => (
    <span className="muted">
      <Icon name="file-media" label="Image, not loaded" /> {oneLine(alt ?? '')} ({oneLine(String(src))})
    </span>
  ),
  input: ({ checked }) => <Icon name={checked ? 'pass' : 'circle-large'} label={checked ? 'done' : 'to do'} />,
  pre({ node }) {
    const code = node?.children.find((child) => child.type === 'element');
    const language = /language-([^,]+)/.exec(String(code?.properties.className))?.[1];
    return (
      <pre className="code">
        <Highlighted text={textOf(code).replace(/\n$/, '')} language={language} />
      </pre>
    );
  },
};

const REMARK_PLUGINS = [remarkGfm, keepAsText];
const REHYPE_PLUGINS = [spellOutControls];

/** Addresses are only ever shown, never followed or loaded, so none needs to be blanked. */
const keepAddress = (url: string): string => url;

const Parsed = memo(function Parsed({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown
      remarkPlugins={REMARK_PLUGINS}
      rehypePlugins={REHYPE_PLUGINS}
      components={COMPONENTS}
      urlTransform={keepAddress}
    >
      {text}
    </ReactMarkdown>
  );
});

/** Trace text as prose. Nothing in it can run, load or be followed. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      {markdownPieces(inert(text)).map((piece, index) =>
        piece.parse ? <Parsed key={index} text={piece.text} /> : <p key={index}>{piece.text}</p>,
      )}
    </div>
  );
});
