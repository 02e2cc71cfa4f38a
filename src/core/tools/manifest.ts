import * as z from 'zod';
import { chatToolName, type ToolDefinition, toolDefinitions } from './definitions';

/** `languageModelTools` of package.json, which `npm run schema` writes. */
export function chatToolManifest(): object[] {
  return Object.entries<ToolDefinition>(toolDefinitions(true)).map(([name, { title, description, input }]) => {
    const { $schema: _, ...inputSchema } = z.toJSONSchema(input, {
      io: 'input',
      override: ({ jsonSchema }) => delete jsonSchema.maximum,
    });
    return {
      name: chatToolName(name),
      toolReferenceName: `trace_${name}`,
      displayName: title,
      userDescription: title,
      modelDescription: description,
      canBeReferencedInPrompt: true,
      icon: '$(inspect)',
      inputSchema,
    };
  });
}
