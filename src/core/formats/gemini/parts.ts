// Content is a string, a part, or a list of parts in the Gemini API's shape.
import { readableOf } from '../../model/content';
import { decoders } from '../../source/decoders';
import { isObject, type Node, valueAt } from '../../source/node';
import { SHELL } from './outcomes';

export const AS = decoders('gemini', { spokenParts, resultParts, thoughtParts });

const OPENING_TAG = /<untrusted_context(?: source="[\w-]*")?>\n/;

function partsOf(content: unknown): unknown[] {
  return Array.isArray(content) ? content : [content];
}

/** What was said, without the parts that repeat thoughts, calls and results. */
export function spokenParts(content: unknown): unknown[] {
  return partsOf(content).flatMap((part): unknown[] => {
    const text = typeof part === 'string' ? part : valueAt(part, 'text');
    if (typeof text === 'string') return text.trim() && !valueAt(part, 'thought') ? [{ text }] : [];
    return isObject(part) && !('functionCall' in part) && !('functionResponse' in part) ? [part] : [];
  });
}

export function openingText(content: unknown): string {
  const text = valueAt(spokenParts(content)[0], 'text');
  return typeof text === 'string' ? text.trimStart() : '';
}

/** The parts that are results of calls. */
export function resultsIn(content: Node): Node[] {
  return content.items().filter((part) => part.at('functionResponse').exists);
}

/** Text from outside is put in tags, as a warning to the model. A closing tag within it is escaped. */
function unwrapped(text: string): string {
  const pieces = text.split('\n</untrusted_context>');
  const bare = pieces.map((piece, index) => (index < pieces.length - 1 ? piece.replace(OPENING_TAG, '') : piece));
  return bare.join('').replaceAll('&lt;/untrusted_context&gt;', '</untrusted_context>');
}

/** A result's text and images. */
function resultParts(result: unknown): unknown[] {
  return partsOf(result).flatMap((part) => {
    const response = valueAt(part, 'functionResponse', 'response');
    if (response === undefined) return spokenParts(part);
    const { text } = readableOf(valueAt(response, 'output') ?? valueAt(response, 'error') ?? response);
    // A long output of the shell's opens with a notice that it was cut.
    const isWrapped = text.startsWith('<untrusted_context') || valueAt(part, 'functionResponse', 'name') === SHELL;
    return [{ text: isWrapped ? unwrapped(text) : text }, ...spokenParts(valueAt(part, 'functionResponse', 'parts'))];
  });
}

/** Each summary of a thought is a subject and a description, shown as two paragraphs. */
function thoughtParts(thoughts: unknown): { text: string }[] {
  return partsOf(thoughts)
    .flatMap((thought) => [valueAt(thought, 'subject'), valueAt(thought, 'description')])
    .flatMap((text) => (typeof text === 'string' && text ? [{ text }] : []));
}
