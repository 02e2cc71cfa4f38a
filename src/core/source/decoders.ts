// Ways to derive a value from a stored one. The index keeps their names, so it holds no closure.

/** A named function, with any arguments that it takes after the value. */
export interface Decoder<Result = unknown, Args extends unknown[] = []> {
  readonly name: string;
  /** Plain data, and never a payload: it stays in the index. */
  readonly args?: readonly unknown[];
  /** The decoder whose result it takes. */
  readonly after?: Decoder;
  /** For the type checker only. */
  readonly signature?: (args: Args) => Result;
}

type DecodeFunction = (value: unknown, ...args: never[]) => unknown;
type DecoderOf<F> = F extends (value: unknown, ...args: infer Args) => infer Result ? Decoder<Result, Args> : never;

const functions = new Map<string, DecodeFunction>();

/** Call it at the top of a module, so that every thread knows the same names. */
export function decoders<T extends Record<string, DecodeFunction>>(
  scope: string,
  named: T,
): { [K in keyof T]: DecoderOf<T[K]> } {
  const entries = Object.entries(named).map(([key, decodeValue]) => {
    const name = `${scope}.${key}`;
    if (functions.has(name)) throw new Error(`Two decoders are named ${name}.`);
    functions.set(name, decodeValue);
    return [key, { name }];
  });
  return Object.fromEntries(entries) as { [K in keyof T]: DecoderOf<T[K]> };
}

export function withArgs<Result, Args extends unknown[]>(
  { name }: Decoder<Result, Args>,
  ...args: Args
): Decoder<Result> {
  return { name, args };
}

export function decode<Result>({ name, args = [], after }: Decoder<Result>, value: unknown): Result {
  return functions.get(name)?.(after ? decode(after, value) : value, ...(args as never[])) as Result;
}

const { given } = decoders('any', { given: (_: unknown, result: unknown) => result });

/** For a small result that is known already. */
export function constant<Result>(result: Result): Decoder<Result> {
  return withArgs(given, result) as Decoder<Result>;
}
