import * as z from 'zod';

const content = z.custom((value) => typeof value === 'string' || Array.isArray(value), 'a text or a list of blocks');

/** A `user` or `assistant` record. The reader checks the same by hand, and asks this only for the wording of a fault. */
export const messageRecordSchema = z.object({ message: z.object({ content }) });

/** `agent-<id>.meta.json`, beside a sub-agent's log. */
export const agentMetaSchema = z.object({ toolUseId: z.string() });
