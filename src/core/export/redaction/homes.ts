// The user's name in a path: `/home/NAME`, `/Users/NAME`, `C:\Users\NAME`, and `-home-NAME-` in a log folder's name.
import { type CharRange, NO_WORD } from '../../secrets/keys';

/** A separator as it is, escaped at any depth of JSON, or in a URL. */
const SLASH = String.raw`(?:\\{0,8}/|\\{1,8}|%2[Ff]|%5[Cc])`;
const WORD = String.raw`[\p{L}\p{M}\p{N}_](?:[\p{L}\p{M}\p{N}_.@+-]{0,62}[\p{L}\p{M}\p{N}_])?`;
/** Only a Windows name has spaces or an apostrophe, and only the end of the path or folder shows where it stops. */
const WINDOWS_NAME = String.raw`${WORD}(?:(?:[ '~]|%20)${WORD}){0,3}(?=${SLASH}|"|$)|${WORD}`;
/** Where a path may start, or a folder that homes are mounted under. `src/home/page.tsx` is neither. */
const ROOT = String.raw`(?<=^|[^\p{L}\p{N}.\\]|${NO_WORD}|\.{3}|(?:^|[\s/])(?:[a-z]|var|usr|export|mnt|nfs|[Dd]ata|\.\.))`;
const DRIVE = '(?:[A-Za-z](?::|%3[Aa])|/[a-z])';

const HOME = '(?:home|Users)';

/** The word is sought first and what precedes it second, which is many times quicker than the other way round. */
function after(opening: string, word: string): string {
  return `${word}(?<=${opening}${word})`;
}

const IN_PATH = `${after(DRIVE + SLASH, '(?:[Uu]sers|USERS)')}${SLASH}(${WINDOWS_NAME})|${after(ROOT + SLASH, HOME)}${SLASH}(${WORD})`;
const AFTER_ANY_HOME = `${after(SLASH, HOME)}${SLASH}(${WORD})`;
const DASHES = String.raw`(?:^|[^A-Za-z0-9-]|\d-|${NO_WORD})(-{1,3}|-?[A-Za-z]--|-{1,3}(?:mnt-[a-z]|var)-)`;
const DASHED = new RegExp(`${after(DASHES, `${HOME}-`)}(?=[A-Za-z0-9])`, 'g');
const DASHED_NAME = /^\w{1,64}/;
const MAY_HOLD_HOME = /(?:home|users)[-/\\%]/i;
const NOBODY = /^(?:shared|public|default|all users|linuxbrew)$/i;
/** A listing of a large site's homes must not make every later search slow. */
const MAX_KNOWN_NAMES = 200;

/** Remembers the names that it meets, because the dashed form doesn't show where `jo.doe` ends and the project begins. */
export class HomeNames {
  private readonly known = new Set<string>();
  // Not constants, since their classes of letters would slow the start of every command.
  private readonly inPath = new RegExp(IN_PATH, 'gu');
  private readonly afterAnyHome = new RegExp(AFTER_ANY_HOME, 'gu');

  find(text: string): CharRange[] {
    if (!MAY_HOLD_HOME.test(text)) return [];
    const found: CharRange[] = [];
    for (const { 0: whole, 1: windows, 2: posix, index } of text.matchAll(this.inPath)) {
      const name = windows ?? posix ?? '';
      if (NOBODY.test(name)) continue;
      // A copy, since a slice would keep its whole text alive.
      if (this.known.size < MAX_KNOWN_NAMES) this.known.add(structuredClone(name));
      found.push({ start: index + whole.length - name.length, end: index + whole.length });
    }
    for (const { 0: whole, 1: name = '', index } of text.matchAll(this.afterAnyHome)) {
      if (this.known.has(name)) found.push({ start: index + whole.length - name.length, end: index + whole.length });
    }
    for (const { 0: word, 1: dashes = '', index } of text.matchAll(DASHED)) {
      const start = index + word.length;
      const length = this.dashedLength(text.slice(start, start + 256), dashes + word);
      if (length > 0) found.push({ start, end: start + length });
    }
    return found;
  }

  /** The name that a dashed form stands for, if it has been met. */
  spelled(name: string): string {
    return [...this.known].find((known) => dashed(known) === name) ?? name;
  }

  private dashedLength(rest: string, opening: string): number {
    const known = [...this.known].flatMap((name) => [name, dashed(name)]).filter((name) => rest.startsWith(name));
    const [word = ''] = DASHED_NAME.exec(rest) ?? [];
    // `--home-dir` is an option; a folder's name goes on after the user's.
    const isOption = opening === '--home-' && rest[word.length] !== '-';
    return Math.max(isOption || NOBODY.test(word) ? 0 : word.length, ...known.map(({ length }) => length));
  }
}

function dashed(name: string): string {
  return name.replace(/[^A-Za-z0-9]/g, '-');
}
