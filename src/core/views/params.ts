import * as z from 'zod';
import { filterSchema } from '../analysis/filter';

export const eventId = z.int().nonnegative();
export const count = z.int().nonnegative();
export const page = z.object({ offset: count, limit: count.max(200) });
export type Page = z.infer<typeof page>;
/** `input` is all of a call's arguments. `content` is the text that its card is about, such as the file written. */
export const bodyPart = z.union([
  z.enum(['body', 'input', 'output', 'record', 'content']),
  z.templateLiteral([z.enum(['argument', 'edit']), ' ', count]),
]);

/** Which rows the transcript lists. With a filter they are the matching events of any depth, flat. */
export const viewSchema = z.object({ expanded: z.array(eventId), filter: filterSchema.optional() });
export type View = z.infer<typeof viewSchema>;

export const treeOptionsSchema = z.object({
  groupBy: z.enum(['prompt', 'round', 'tool']),
  sortBy: z.enum(['order', 'duration']),
  failuresOnly: z.boolean(),
});
export type TreeOptions = z.infer<typeof treeOptionsSchema>;

/** A place in one of the trace's files; lines and columns start at 1. Without `path`, in the main file. */
export const positionSchema = z.object({ path: z.string().optional(), line: count, column: count });
export type SourcePosition = z.infer<typeof positionSchema>;

export const usageSeriesParams = z.object({
  agent: z.union([eventId, z.enum(['main', 'all'])]),
  columns: z.int().min(1).max(300),
});
export type UsageSeriesParams = z.infer<typeof usageSeriesParams>;
