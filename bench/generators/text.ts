import type { Random } from './random';

const WORDS = (
  'the a of to and in is that for with it this on not be as are from when then should first after before because ' +
  'test file error value request handler config module function return result cache index query server client ' +
  'build parse check update missing timeout retry session schema route'
).split(' ');
/** These hold part of a key's prefix, and cost the search for secrets a closer look: about 80 times a megabyte. */
const NEAR_MISSES = ['task-list', 'disk-usage', 'graph_node', 'npm_config'];
const SYMBOLS = ['—', '→', '✓', 'é', '│', '日本語', '🙂'];
const POOL_LENGTH = 2 ** 20;

function pool(piece: () => string): string {
  const pieces: string[] = [];
  for (let length = 0; length < POOL_LENGTH; length += pieces.at(-1)?.length ?? 0) pieces.push(piece());
  return pieces.join('');
}

/** Synthetic prose, code and terminal output, cut from pools so that a gigabyte is written in seconds. */
export class Text {
  private readonly pools: Record<'prose' | 'code' | 'output' | 'base64', string>;

  constructor(private readonly random: Random) {
    const words = (low: number, high: number): string =>
      Array.from({ length: random.between(low, high) }, () => this.word()).join(' ');
    const name = (): string => `${this.word()}_${this.word()}`;
    const statements = [
      () => `const ${name()} = await ${name()}(${this.word()}, { ${this.word()}: ${random.between(0, 999)} });`,
      () => `if (!${name()}) throw new Error("${words(2, 5)}");`,
      () => `// ${words(4, 11)}`,
      () => `return ${name()}.map((item) => item.${this.word()});`,
      () => '}',
    ];
    const reports = [
      () => `${this.path()}:${random.between(1, 900)}: ${words(3, 9)}`,
      () => `  ${words(3, 8)} (${random.between(1, 400)} ms)`,
      () => (random.chance(0.1) ? `\u001b[32mok\u001b[0m\t${words(2, 5)}` : `${random.token(7)} ${words(3, 8)}`),
    ];
    this.pools = {
      prose: pool(() => `${words(5, 18)}${random.pick(['. ', '. ', ', ', '.\n\n', ` \`${name()}\`. `, ':\n- '])}`),
      code: pool(() => `${'  '.repeat(random.between(0, 3))}${random.pick(statements)()}\n`),
      output: pool(() => `${random.pick(reports)()}\n`),
      base64: Buffer.from(Uint8Array.from({ length: POOL_LENGTH * 3 }, () => random.between(0, 255))).toString(
        'base64',
      ),
    };
  }

  word(): string {
    return this.random.pick(this.random.chance(0.0015) ? NEAR_MISSES : WORDS);
  }

  path(): string {
    return `/srv/harbour/src/${this.word()}/${this.word()}.ts`;
  }

  prose(length: number): string {
    return this.sprinkled(this.cut(this.pools.prose, length), 0.2);
  }

  code(length: number): string {
    return this.sprinkled(this.cut(this.pools.code, length), 0.1);
  }

  output(length: number): string {
    return this.sprinkled(this.cut(this.pools.output, length), 0.2);
  }

  base64(length: number): string {
    return this.cut(this.pools.base64, length - (length % 4));
  }

  private cut(source: string, length: number): string {
    const start = this.random.between(0, source.length - length);
    return source.slice(start, start + length);
  }

  /** One character outside Latin-1 doubles the size of a string in memory, so their share matters. */
  private sprinkled(text: string, probability: number): string {
    if (!this.random.chance(probability)) return text;
    return text.replaceAll(' the ', () => ` ${this.random.pick(SYMBOLS)} `);
  }
}
