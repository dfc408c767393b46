import type { Expression } from '../../../model/expression.js';
import type { Json, JsonObject } from '../../../model/json.js';
import type { Schema } from '../../../model/schema.js';
import { createTool, type Tool } from '../../../model/tool.js';
import type { Data } from '../../../source/data.js';
import type { Origins } from '../../shared/graph/origins.js';
import { isQuery, toolEntry } from './catalogue.js';

const CHOSEN: Expression = { kind: 'chosen' };
/** Tools that the user built or connected. Their names are judged like any other tool's. */
const CUSTOM = ['api', 'mcp', 'workflow'];

interface AgentTool {
  readonly tool: Tool;
  /** Sets the tool's effect, once it is known where each value comes from. */
  readonly settle: (origins: Origins) => void;
}

/** The enabled tools of an agent. `valueOf` reads a parameter that the author has set. */
export function agentTools(
  list: Data | undefined,
  valueOf: (setting: Data) => Expression,
): AgentTool[] {
  return (list?.items ?? []).flatMap((item) => {
    const name = item.get('tool_name');
    if (name?.string === undefined || item.get('enabled')?.boolean !== true) return [];
    const parameters = (item.get('parameters') ?? item.get('tool_parameters'))?.entries ?? [];
    const values = new Map(
      parameters.map(({ key, value }) => [key, isAutomatic(value) ? CHOSEN : valueOf(value)]),
    );
    const description = [item.get('extra', 'description'), item.get('tool_description')].find(
      (one) => one?.string,
    );
    const tool = createTool({
      name: name.string,
      span: name.span,
      origin: 'builtin',
      aliases: item
        .get('tool_label')
        ?.strings()
        .map(({ value }) => value),
      description: description?.text(),
      input: schemaOf(item, values),
    });
    const provider = (item.get('provider_name') ?? item.get('provider_id'))?.string ?? '';
    const query = [...values].some(([key, value]) => isQuery(key) && value === CHOSEN)
      ? '⟨query⟩'
      : undefined;
    const isCustom = CUSTOM.includes((item.get('provider_type') ?? item.get('type'))?.string ?? '');
    const settle = (origins: Origins): void => {
      const entry = toolEntry({ provider, name: tool.name, values, query }, origins);
      if (!isCustom || (entry?.effect === 'send' && values.size > 0)) tool.catalogue = entry;
    };
    return [{ tool, settle }];
  });
}

/** An agent node marks what the model fills in. An agent app leaves it empty. */
function isAutomatic(setting: Data): boolean {
  return setting.kind === 'map' ? Boolean(setting.get('auto')?.scalar) : !setting.scalar;
}

function schemaOf(item: Data, values: ReadonlyMap<string, Expression>): Schema {
  const declared = new Map(
    (item.get('schemas')?.items ?? []).map((row) => [row.get('name')?.string, row]),
  );
  const names = [...values].filter(([, value]) => value === CHOSEN).map(([name]) => name);
  const properties = names.map((name): [string, Json] => [name, propertyOf(declared.get(name))]);
  const required = names.filter((name) => declared.get(name)?.get('required')?.boolean);
  const json = { type: 'object', properties: Object.fromEntries(properties), required };
  return { json, span: item.span, partial: declared.size === 0 };
}

function propertyOf(row: Data | undefined): JsonObject {
  const type = row?.get('type')?.string ?? '';
  const [description, minimum, maximum] = ['llm_description', 'min', 'max'].map(
    (key) => row?.get(key)?.scalar ?? undefined,
  );
  return {
    ...(['string', 'number', 'boolean'].includes(type) && { type }),
    ...(typeof description === 'string' && { description }),
    ...(typeof minimum === 'number' && { minimum }),
    ...(typeof maximum === 'number' && { maximum }),
  };
}
