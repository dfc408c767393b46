import { subschemasOf, spanInSchema } from '../../src/heuristics/schemas/walk.js';
import type { JsonObject } from '../../src/model/json.js';
import { propertiesOf } from '../../src/model/schema.js';
import type { Tool } from '../../src/model/tool.js';
import type { Rule } from '../rule.js';
import { isUsersOwn } from './tools.js';

export const rule: Rule = {
  id: 'undocumented-tool',
  severity: 'note',
  pedantic: true,
  *check({ model }) {
    for (const tool of model.tools) {
      // What the policy says of a tool is not what the model is shown.
      if (!isUsersOwn(tool) || tool.origin === 'policy') continue;
      const { name, input, description } = tool;
      const subject = { tool: name };
      const parameters = undescribedParameters(tool);
      if (!description?.value.trim()) {
        const help = 'describe what it does and when to use it';
        yield { message: `${name} has no description`, span: tool.span, help, subject };
      } else if (input && parameters.length > 0) {
        yield {
          message: `${name} does not describe its ${parameters.length > 1 ? 'parameters' : 'parameter'} ${parameters.join(', ')}`,
          span: spanInSchema(input, ['properties', ...parameters]),
          help: 'say in the schema what each one means, with its format or unit',
          subject,
        };
      }
    }
  },
};

function undescribedParameters({ input, description }: Tool): string[] {
  if (!input || input.partial) return [];
  // A docstring describes its parameters as "name: ..." or "name (type): ...".
  const inDocstring = new Set(description?.value.match(/(?<=^[ \t*-]{0,16})\w+(?= ?[:(])/gm));
  return [...propertiesOf(input.json)]
    .filter(([name, schema]) => !inDocstring.has(name) && !isDescribed(schema))
    .map(([name]) => name);
}

function isDescribed(schema: JsonObject): boolean {
  return subschemasOf(schema).some(({ json }) => json.description ?? json.$ref);
}
