import { typesOf, valuesOf } from '../../src/heuristics/schemas/fit.js';
import { spanInSchema } from '../../src/heuristics/schemas/walk.js';
import { nounsOf } from '../../src/heuristics/words.js';
import { propertiesOf } from '../../src/model/schema.js';
import type { Tool } from '../../src/model/tool.js';
import type { Rule } from '../rule.js';
import { isUsersOwn } from './tools.js';

/** What a parameter of an executing tool holds, by the last word of its name. */
const PROGRAMS = new Map([
  ['arg', 'shell commands'],
  ['cmd', 'shell commands'],
  ['code', 'code'],
  ['command', 'shell commands'],
  ['expression', 'code'],
  ['query', 'queries'],
  ['script', 'code'],
  ['sql', 'SQL'],
  ['statement', 'queries'],
]);

export const rule: Rule = {
  id: 'overbroad-tool',
  severity: 'note',
  *check({ model }) {
    for (const tool of model.tools) {
      const { name, input, impact } = tool;
      if (!input || !isUsersOwn(tool) || impact.effect !== 'exec' || impact.contained) continue;
      const parameter = programParameterOf(tool);
      if (parameter === undefined) continue;
      yield {
        message: `${name} runs arbitrary ${programIn(parameter) ?? 'input'} from its parameter ${parameter}`,
        span: spanInSchema(input, ['properties', parameter]),
        help: `replace it with one tool for each operation that is needed, limit ${parameter} to an enum, or run it in a sandbox`,
        subject: { tool: name },
        confidence: impact.confidence,
      };
    }
  },
};

function programIn(parameter: string): string | undefined {
  return PROGRAMS.get(nounsOf(parameter).at(-1) ?? '');
}

function programParameterOf({ input, body }: Tool): string | undefined {
  const free = [...propertiesOf(input?.json)]
    .filter(([, schema]) => !valuesOf(schema) && schema.pattern === undefined)
    .filter(([, schema]) => typesOf(schema).length === 0 || typesOf(schema).includes('string'))
    .map(([name]) => name);
  const executions = body?.effects.filter(({ effect }) => effect === 'exec') ?? [];
  if (executions.length === 0) return free.find(programIn);
  const executed = free.filter((name) =>
    executions.some(({ parameters }) => parameters.includes(name)),
  );
  return executed.find(programIn) ?? executed[0];
}
