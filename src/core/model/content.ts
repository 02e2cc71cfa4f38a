// Providers spell "some text and images" in a few ways. This is the one place that knows them.
import { isObject, valueAt } from '../source/node';

export interface Readable {
  text: string;
  /** Data URLs. Remote images are never among them. */
  images: string[];
}

const IMAGE_TYPE = /^image\/(?:png|jpeg|gif|webp)$/;
const IMAGE_URL = /^data:image\/(?:png|jpeg|gif|webp);base64,/;

export function prettyJson(value: unknown): string {
  try {
    return value === undefined ? '' : JSON.stringify(value, null, 2);
  } catch {
    return '(too large or too deeply nested to show)';
  }
}

function imageOf(block: Record<string, unknown>): string | null {
  const url = valueAt(block.image_url, 'url') ?? block.image_url ?? block.url;
  if (typeof url === 'string') return IMAGE_URL.test(url) ? url : null;
  const source = [block.source, block.inlineData, block].find(isObject) ?? block;
  const type = source.media_type ?? source.mimeType;
  const isImage = typeof type === 'string' && IMAGE_TYPE.test(type) && typeof source.data === 'string';
  return isImage ? `data:${type};base64,${String(source.data)}` : null;
}

export function isImage(block: unknown): boolean {
  return isObject(block) && imageOf(block) !== null;
}

export function isTextBlock(block: unknown): block is { text: string } {
  return isObject(block) && typeof block.text === 'string' && ('type' in block || Object.keys(block).length === 1);
}

/** A string, a block, or a list of blocks. Any other value is shown as JSON. */
export function readableOf(value: unknown): Readable {
  if (typeof value === 'string') return { text: value, images: [] };
  if (value === undefined || value === null) return { text: '', images: [] };
  const blocks: unknown[] = Array.isArray(value) ? value : [value];
  const images: string[] = [];
  const parts: unknown[] = [];
  for (const block of blocks) {
    const image = isObject(block) ? imageOf(block) : null;
    if (image) images.push(image);
    else parts.push(block);
  }
  if (images.length === 0 && parts.length > 0 && !parts.some(isTextBlock)) return { text: prettyJson(value), images };
  const texts = parts.map((part) =>
    typeof part === 'string' ? part : isTextBlock(part) ? part.text : prettyJson(part),
  );
  return { text: texts.join('\n\n'), images };
}

/** A client moves its cache marks from one request to the next, and turns a text into a part to carry one. */
export function withoutCacheMarks(key: string, value: unknown): unknown {
  if (key === 'cache_control' || isObject(valueAt(value, 'cachePoint'))) return undefined;
  return (Array.isArray(value) && value.length === 1 && valueAt(value[0], 'text')) || value;
}
