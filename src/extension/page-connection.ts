import * as z from 'zod';
import { type ArgumentOf, type CallContext, type Channel, type Methods, Peer } from '../protocol/rpc';

type Schemas<Api> = { [N in keyof Api]: z.ZodType<ArgumentOf<Api[N]>> };

/** A page shows untrusted text, so each method runs only on an argument that fits its schema. */
export function connectPage<Page, Host>(
  channel: Channel,
  schemas: NoInfer<Schemas<Host>>,
  methods: NoInfer<Methods<Host>>,
  onInvalid?: (error: Error) => void,
): Peer<Page, Host> {
  const checked = { ...methods };
  for (const name in methods) {
    checked[name] = (argument: unknown, call: CallContext) => {
      const parsed = schemas[name].safeParse(argument);
      if (parsed.success) return methods[name](parsed.data as ArgumentOf<Host[typeof name]>, call);
      const error = new Error(`The page called "${name}" wrongly: ${z.prettifyError(parsed.error)}`);
      onInvalid?.(error);
      throw error;
    };
  }
  return new Peer(channel, checked);
}
