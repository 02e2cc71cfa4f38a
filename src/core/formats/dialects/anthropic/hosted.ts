import { decoders } from '../../../source/decoders';
import { asString, isObject, valueAt } from '../../../source/node';
import { itemsOf } from '../../shared/sections';

function isSearchHit(value: unknown): boolean {
  return valueAt(value, 'type') === 'web_search_result';
}

/** The results of the provider's own tools as text, without their encrypted bulk. Other shapes stay as they are. */
function readableHostedResult(content: unknown): unknown {
  if (Array.isArray(content) && content.length > 0 && content.every(isSearchHit)) {
    const hits = content.map((hit) => itemsOf(['title', 'url', 'page_age'].map((key) => valueAt(hit, key))));
    return hits.map((lines) => lines.join('\n')).join('\n\n');
  }
  if (!isObject(content) || typeof content.stdout !== 'string' || valueAt(content, 'content', 0)) return content;
  const exit = typeof content.return_code === 'number' && content.return_code !== 0;
  return itemsOf([content.stdout, content.stderr, exit ? `Exit code ${asString(content.return_code)}` : ''])
    .filter(Boolean)
    .join('\n');
}

export const AS = decoders('anthropic.hosted', { readableHostedResult });
