import { formatBytes, formatCount } from '../display/units';
import { IMAGE_TYPES } from './demands/attachments';
import { type Breach, needsRequestOrRefusal, NO_REFUSAL, type Wording } from './demands/demand';
import type { History } from './demands/history';
import { type Message, type PartOf, partsIn } from './demands/messages';
import type { Rule } from './rule';

type Attached = PartOf<'attachment'>;

const PDF = 'application/pdf';
const MAX_SIDE = 8000;
const MAX_MEGABYTES = 5;
/** The lowest limit that a host of Claude sets on a whole request. */
const MAX_REQUEST_MEGABYTES = 20;
/** Of a request's limit, what images may take after a repair. The rest is for the text, and for going on. */
const SHARE_FOR_IMAGES = 0.75;

function imagesIn(messages: readonly Message[]): Attached[] {
  return partsIn(messages, 'attachment').filter(({ declared }) => declared !== PDF);
}

/** The provider accepted everything before its last response, so only these messages can be new to it. */
function newest(messages: readonly Message[]): Message[] {
  return messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
}

function removal({ ref, token }: Attached, fault: string): Breach {
  return {
    ref: token,
    message: `This image ${fault}`,
    remedy: { kind: 'replace-images', images: [ref], reason: `it ${fault}` },
  };
}

/** The words go into a note that the model will read, so only a well-formed media type is quoted. */
function typeOf({ declared }: Attached): string {
  return /^[\w.+/-]{1,40}$/.test(declared) ? declared : 'an image';
}

function mislabelling(image: Attached): Breach[] {
  const { declared, found, token, isTypeApart } = image;
  if (!found || found === declared.replace(/jpg$/, 'jpeg').replace(/heif$/, 'heic')) return [];
  const breach = removal(image, `is declared as ${typeOf(image)}, but its bytes are ${found}`);
  if (isTypeApart && IMAGE_TYPES.has(found))
    breach.remedy = { kind: 'set', title: `Declare the image as ${found}`, targets: [token], value: found };
  return [breach];
}

function unreadability(image: Attached): Breach[] {
  if (image.length === 0) return [removal(image, 'has no data')];
  if (!IMAGE_TYPES.has(image.declared)) return [removal(image, `is ${typeOf(image)}, not PNG, JPEG, GIF or WebP`)];
  return image.longestSide ? [] : [removal(image, `does not begin as ${image.declared} must`)];
}

/** Data that is of no known kind may only have been redacted, so it takes a refusal to blame it. */
export function mislabelledImages({ messages }: History, refusal: Wording): Breach[] {
  const images = imagesIn(messages);
  if (refusal === NO_REFUSAL) return images.flatMap(mislabelling);
  const proven = images.flatMap((image) => [...mislabelling(image), ...unreadability(image)].slice(0, 1));
  const latest = newest(messages);
  const isMended = partsIn(latest, 'text').some(({ holds }) => holds === 'removal-note');
  // A refusal that is about the type is not explained by an image whose type is right.
  if (proven.length > 0 || isMended || /media.type|MIME type/i.test(refusal.text)) return proven;
  const [only, another] = imagesIn(latest);
  return only && !another && !/Invalid input\[/.test(refusal.text)
    ? [{ ref: only.token, message: 'This is the only image since the last response, and it could not be processed' }]
    : [];
}

/** The limits are lower for a request with many images, and differ between hosts, so a refusal's own figure counts. */
export function* oversizedImages({ messages }: History, refusal: Wording): Iterable<Breach> {
  const { text } = refusal;
  const side = Number(/(\d{3,5}) ?(?:px|pixels)/.exec(text)?.[1] ?? MAX_SIDE);
  const megabytes = Number(/(?:exceeds|limit \(?) ?(\d+) ?MB/.exec(text)?.[1] ?? MAX_MEGABYTES);
  const isAboutBytes = refusal !== NO_REFUSAL && !/dimension/.test(text);
  for (const image of imagesIn(messages)) {
    const { longestSide, length } = image;
    if (longestSide !== null && longestSide > side)
      yield removal(image, `has a side of ${formatCount(longestSide)} px, above the limit of ${formatCount(side)}`);
    else if (isAboutBytes && length > megabytes * 2 ** 20)
      yield removal(image, `takes ${formatBytes(length)} as base64, above the limit of ${megabytes} MB`);
  }
}

/** One finding, on the first of them. */
function removalOfAll(images: readonly Attached[], message: string, reason: string): Breach[] {
  const remedy: Breach['remedy'] = { kind: 'replace-images', images: images.map(({ ref }) => ref), reason };
  return images.slice(0, 1).map(({ token }) => ({ ref: token, message, remedy }));
}

export function unsupportedImages({ messages }: History): Breach[] {
  return removalOfAll(
    imagesIn(messages),
    'This is an image, and the model takes only text',
    'the model takes only text',
  );
}

export function imagesInErrors({ messages }: History): Breach[] {
  const errors = partsIn(messages, 'result').filter(({ isError }) => isError);
  const images = errors.flatMap(({ parts }) => parts).filter((part) => part.kind === 'attachment');
  return images.map((image) => removal(image, 'is in a result that is marked as an error'));
}

/** The oldest go. */
export function surplusImages({ messages }: History, { text }: Wording): Breach[] {
  const images = imagesIn(messages);
  const [, pages, limit] = /(\d+) document pages \+ \d+ images > (\d+)/.exec(text) ?? [];
  const excess = images.length + Number(pages) - Number(limit);
  if (!(excess > 0 && excess <= images.length)) return [];
  const message = `This is the oldest of ${images.length} images, which pass the limit of ${limit} images and PDF pages`;
  return removalOfAll(images.slice(0, excess), message, 'there were too many');
}

/** The largest go. Compacting does not help, since it sends the same history. */
export function bulkyImages({ messages }: History, { text }: Wording): Breach[] {
  const limit = Number(/max (\d+) ?MB/.exec(text)?.[1] ?? MAX_REQUEST_MEGABYTES) * 2 ** 20;
  const images = imagesIn(messages).sort((a, b) => b.length - a.length);
  let left = images.reduce((total, { length }) => total + length, 0);
  const message = `The images of this history take ${formatBytes(left)} as base64, and this is the largest`;
  const largest: Attached[] = [];
  for (const image of images) {
    if (left <= limit * SHARE_FOR_IMAGES) break;
    largest.push(image);
    left -= image.length;
  }
  return removalOfAll(largest, message, 'the request was too large');
}

export function refusedPdfs({ messages }: History, refusal: Wording): Breach[] {
  const pdfsIn = (list: readonly Message[]): Attached[] =>
    partsIn(list, 'attachment').filter(({ declared }) => declared === PDF);
  const broken = /not valid|no pages|process/.test(refusal.text)
    ? pdfsIn(messages).filter(({ found }) => found !== PDF)
    : [];
  return (broken.length > 0 ? broken : pdfsIn(newest(messages))).map(({ ref, token }) => ({
    ref: token,
    message:
      broken.length > 0
        ? 'This document is declared as a PDF, but is none'
        : 'This PDF came after the last response, and is too long, locked or damaged',
    remedy: { kind: 'drop', what: 'the PDF', targets: [ref] },
  }));
}

export const refusedAttachment: Rule = {
  id: 'refused-attachment',
  severity: 'error',
  label: 'Images and PDFs are what they claim, and within limits',
  help: {
    meaning:
      'An image is not of its declared type or is too large. Or, as a refusal says, images are too many or too large together, the model takes none, one is in an error result, or a PDF is unfit. They are sent again with every request.',
    cause:
      'The type was taken from a file name, a download saved an error page, or a screenshot took in a whole long page.',
    fix: 'Rewind to before the attachment; then convert or shrink the file. In a harness, take the type from the bytes, and scale images down.',
    repair: "A repair corrects an image's type, replaces it by a note, or drops the PDF.",
  },
  cannotJudge: needsRequestOrRefusal,
};
