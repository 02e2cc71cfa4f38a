// Writes the config's JSON Schemas from its zod schema. A unit test fails while they differ.
import { writeFileSync } from 'node:fs';
import { configJsonSchema, hintsOf } from '../src/core/config/schema';

const schema = configJsonSchema();
writeFileSync('schemas/agent-trace.schema.json', `${JSON.stringify(schema, null, 2)}\n`);
writeFileSync('schemas/editor-hints.schema.json', `${JSON.stringify(hintsOf(schema), null, 2)}\n`);
