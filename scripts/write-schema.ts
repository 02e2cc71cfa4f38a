// Writes the config's JSON Schema from its zod schema. A unit test fails while the two differ.
import { writeFileSync } from 'node:fs';
import { configJsonSchema } from '../src/core/config/schema';

writeFileSync('schemas/agent-trace.schema.json', `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
