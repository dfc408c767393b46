import { plainText, type Text } from '../../../../model/text.js';
import { createTool, type Tool } from '../../../../model/tool.js';
import type { Data, DataEntry } from '../../../../source/data.js';
import type { Files } from '../../../../source/files.js';
import { concatText } from '../../../../source/text.js';
import type { ToolList } from '../list.js';
import { References } from './references.js';
import { inputOf, outputOf } from './schemas.js';

const METHODS = new Set(['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace']);

function descriptionOf(operation: Data): Text | undefined {
  const [summary, details] = ['summary', 'description'].map((key) => operation.get(key)?.text());
  if (!summary || !details || details.value.startsWith(summary.value)) return details ?? summary;
  return concatText([summary, plainText('\n\n', summary.span), details], summary.span);
}

function toolOf(route: string, path: Data, method: DataEntry, references: References): Tool {
  const operation = method.value;
  const id = operation.get('operationId');
  const span = id?.span ?? method.keySpan;
  return createTool({
    name: id?.string ?? [method.key, ...(route.match(/[\p{L}\p{N}]+/gu) ?? [])].join('_'),
    span,
    origin: 'list',
    httpMethod: method.key.toUpperCase(),
    description: descriptionOf(operation),
    input: inputOf(operation, path, span, references),
    output: outputOf(operation, references),
  });
}

/** One tool for each operation, if the document is OpenAPI 3. */
export function readOpenApi(files: Files, document: Data): ToolList | undefined {
  if (!/^3(\.|$)/.test(String(document.get('openapi')?.scalar))) return undefined;
  const references = new References(files, document);
  const routes = new References(files, document);
  const tools = (document.get('paths')?.entries ?? []).flatMap(({ key: route, value }) => {
    const path = routes.resolve(value);
    if (!path) return [];
    return path.entries
      .filter(({ key }) => METHODS.has(key))
      .map((method) => toolOf(route, path, method, references));
  });
  return { tools, gaps: routes.gaps, schemaGaps: references.gaps };
}
