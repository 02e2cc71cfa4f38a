import { brotliDecompressSync, unzipSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { decodeJson } from '../../model/body';
import { epochMs } from '../../model/clock';
import { decoders } from '../../source/decoders';
import { LIMITS } from '../../source/limits';
import { isObject, Node, type Ref, stringAt, valueAt } from '../../source/node';
import type { Format } from '../format';
import { bodyAt, bodyOf, dialectOfExchange, dialectOfReply, readTimedReply } from './exchange';
import { PayloadLog } from './payloads';

/** The head of a file has no long texts, so there the path must tell. */
const MODEL_PATH = /\/(?:chat\/completions|v1\/messages|(?:v1|codex)\/responses)(?:\?|$)|:(?:stream)?generateContent/i;

/** Browsers store the body unpacked. Polly.JS stores a list of chunks as they came, still compressed. */
function unpack(text: string): string {
  const chunks = decodeJson(text);
  const bytes = Buffer.concat(
    (Array.isArray(chunks) ? chunks : [text]).map((chunk) => Buffer.from(String(chunk), 'base64')),
  );
  for (const decompress of Array.isArray(chunks) ? [unzipSync, brotliDecompressSync] : []) {
    try {
      return decompress(bytes, { maxOutputLength: LIMITS.recordBytes }).toString();
    } catch {
      // It is packed in another way, or not at all.
    }
  }
  return bytes.toString();
}

const unpacked = new LRUCache<string, string>({ max: 4, memoMethod: unpack });

const AS = decoders('har', { unpacked: (text: unknown) => (typeof text === 'string' ? unpacked.memo(text) : text) });

function isPost(entry: unknown): boolean {
  return stringAt(entry, 'request', 'method')?.toUpperCase() === 'POST';
}

function isModelEntry(entry: unknown): boolean {
  const [url, text] = [valueAt(entry, 'request', 'url'), valueAt(entry, 'request', 'postData', 'text')];
  if (typeof url !== 'string' || !isPost(entry)) return false;
  const ofReply = dialectOfReply(bodyOf(valueAt(entry, 'response', 'content', 'text')));
  return dialectOfExchange(url, bodyOf(text), ofReply) !== undefined || (text === '' && MODEL_PATH.test(url));
}

function readEntry(log: PayloadLog, entry: Node): void {
  const content = entry.at('response', 'content');
  const request = bodyAt(entry.at('request', 'postData', 'text'));
  const body = bodyAt(
    content.at('encoding').value === 'base64' ? content.at('text').via(AS.unpacked) : content.at('text'),
  );
  const url = entry.at('request', 'url').string ?? '';
  const reply = { body, dialect: dialectOfReply(body.value), status: entry.at('response', 'status') };
  const dialect = dialectOfExchange(url, request.value, reply.dialect);
  if (!dialect) return;
  const at = epochMs(entry.at('startedDateTime').value);
  log.captured(request, dialect, { at, url });
  readTimedReply(log.run, reply, dialect, at, entry.at('time').number ?? null);
}

/** An HTTP archive, of which only the bodies of the requests to models are read. */
export const har: Format = {
  id: 'har',
  label: 'HTTP archive',
  traits: { cacheAccounting: 'unknown', epochClock: true },
  recognise(head) {
    if (!isObject(head.root.log) || !Array.isArray(head.root.log.entries)) return false;
    for (const entry of head.elements('log', { innerKey: 'entries' })) if (isModelEntry(entry)) return true;
    return false;
  },
  *readDocument(document, { builder }) {
    const posts: { ref: Ref; at: number }[] = [];
    for (const entry of document.member('log').items('entries')) {
      const at = epochMs(entry.at('startedDateTime').value) ?? posts.at(-1)?.at ?? 0;
      if (isPost(entry.value)) posts.push({ ref: entry.ref(), at });
      yield;
    }
    // The format leaves the order of its entries open.
    const log = new PayloadLog(builder);
    for (const { ref } of posts.sort((a, b) => a.at - b.at)) {
      readEntry(log, Node.from(ref));
      yield;
    }
  },
};
