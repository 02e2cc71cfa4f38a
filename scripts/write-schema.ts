// Writes the config's JSON Schemas, and the chat's tools in package.json, from zod. Unit tests fail while they differ.
import { writeFileSync } from 'node:fs';
import manifest from '../package.json';
import { hintsOf } from '../src/core/config/editor-hints';
import { configJsonSchema } from '../src/core/config/schema';
import { chatToolManifest } from '../src/core/tools/manifest';

const schema = configJsonSchema();
writeFileSync('schemas/agent-trace.schema.json', `${JSON.stringify(schema, null, 2)}\n`);
writeFileSync('schemas/editor-hints.schema.json', `${JSON.stringify(hintsOf(schema), null, 2)}\n`);
const contributes = { ...manifest.contributes, languageModelTools: chatToolManifest() };
writeFileSync('package.json', `${JSON.stringify({ ...manifest, contributes }, null, 2)}\n`);
