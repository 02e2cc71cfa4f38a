// Readable text from the shapes in which VS Code stores it.
import { decoders } from '../../source/decoders';
import { isObject, memberOf, valueAt } from '../../source/node';

export const AS = decoders('copilot-vscode', { markdownOf, referenceText, joined, resultBlocks, questionsText });

/** A string, or a Markdown string object. */
function markdownOf(value: unknown): string {
  const text = isObject(value) ? value.value : value;
  return typeof text === 'string' ? text : '';
}

export function pathOf(uri: unknown): string {
  const path = memberOf(uri, 'fsPath') ?? memberOf(uri, 'path');
  return typeof path === 'string' ? path : '';
}

/** A link to a file or a symbol, which stands in the middle of a sentence. */
function referenceText(part: unknown): string {
  const target = memberOf(part, 'inlineReference');
  const file = pathOf(memberOf(target, 'uri') ?? target)
    .split(/[/\\]/)
    .at(-1);
  const name = markdownOf(memberOf(part, 'name') ?? memberOf(target, 'name')) || file;
  return name ? `\`${name}\`` : '';
}

/** A tool's one-line message, in which a file is a link without text. */
export function messageText(message: unknown): string {
  return markdownOf(message)
    .slice(0, 2000)
    .replace(/\[[^\]]*\]\((?:file:\/\/)?([^)#]*)[^)]*\)/g, '$1');
}

/** Thinking is a string or a list of them. */
function joined(value: unknown): string {
  return Array.isArray(value) ? value.map(markdownOf).join('') : markdownOf(value);
}

/** Each question of a carousel, and below it what the person chose or wrote. */
function questionsText(part: unknown): string {
  const questions = memberOf(part, 'questions');
  const texts = (Array.isArray(questions) ? questions : []).map((question) => {
    const answer = valueAt(part, 'data', markdownOf(memberOf(question, 'id')));
    const answers = (isObject(answer) ? Object.values(answer).flat() : [answer]).map(markdownOf).filter(Boolean);
    const asked = markdownOf(memberOf(question, 'message')) || markdownOf(memberOf(question, 'title'));
    return answers.length > 0 ? `${asked}\nAnswer: ${answers.join(', ')}` : asked;
  });
  return texts.join('\n\n');
}

/** The leaves of a rendered prompt, depth first and without recursion. */
function leavesOf(root: unknown): string {
  const texts: string[] = [];
  for (const stack = [root]; stack.length > 0;) {
    const node = stack.pop();
    const [text, children] = [memberOf(node, 'text'), memberOf(node, 'children')];
    if (typeof text === 'string' && text) {
      const breaks = memberOf(node, 'lineBreakBefore') === true && texts.at(-1)?.endsWith('\n') === false;
      texts.push(breaks ? `\n${text}` : text);
    }
    if (Array.isArray(children)) for (const child of children.toReversed()) stack.push(child);
  }
  return texts.join('');
}

/** A tool's result as content blocks. Parts that are neither text nor a prompt tree stay as they are. */
export function resultBlocks(content: unknown): unknown {
  if (!Array.isArray(content)) return content;
  return content.map((part: unknown) => {
    const tree = valueAt(part, 'value', 'node');
    const text = tree === undefined ? memberOf(part, 'value') : leavesOf(tree);
    return typeof text === 'string' ? { type: 'text', text } : part;
  });
}
