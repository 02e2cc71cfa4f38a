import * as z from 'zod';

export const LATEST_MAJOR_VERSION = 1;

export const eventSchema = z.object({ id: z.string(), parent_id: z.string().nullish(), kind: z.string() });
export const orderSchema = z.object({ order: z.int() });
export const exitSchema = z.object({ exit_code: z.int().nullish() }).nullish();
export const measurementSchema = z.object({ value: z.number().nullish(), state: z.string() });
