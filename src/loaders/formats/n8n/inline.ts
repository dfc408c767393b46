import type { Span } from '../../../model/span.js';
import { spanInText, type Text } from '../../../model/text.js';
import { Data } from '../../../source/data.js';
import { parseJson } from '../../../source/json.js';
import { isExport, N8nExport, parameter, type N8nNode } from './export.js';

/** The workflow that is written, as a string of JSON, into the node that calls it. */
export function inlineExport(node: N8nNode): N8nExport | undefined {
  const text = parameter(node, 'workflowJson')?.text();
  const parsed = text && parseJson(text.span.file, text.value).documents[0];
  return parsed && isExport(parsed) ? new N8nExport(placed(parsed, text), node.name) : undefined;
}

/** The same data, with places in the file rather than in the string. */
function placed(data: Data, text: Text): Data {
  const at = ({ start, end }: Span): Span => spanInText(text, start, end);
  const source = { file: text.span.file, text: '' };
  if (data.kind === 'scalar') return new Data(data.scalar ?? null, at(data.span), source);
  const entries = data.entries.map(
    ({ key, keySpan, value }) =>
      [key, { key, keySpan: at(keySpan), value: placed(value, text) }] as const,
  );
  const content =
    data.kind === 'map' ? new Map(entries) : data.items.map((item) => placed(item, text));
  return new Data(content, at(data.span), source);
}
