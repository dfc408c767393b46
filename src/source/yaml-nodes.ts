import type * as Yaml from 'yaml';
import type { Scalar } from '../model/json.js';
import { lazyModule } from './lazy.js';
import type { YamlSink } from './yaml-sink.js';

const yaml = lazyModule<typeof Yaml>('yaml');

// The builder finds repeated keys itself: the library's check is quadratic.
const OPTIONS = {
  uniqueKeys: false,
  prettyErrors: false,
  schema: 'core',
  resolveKnownTags: false,
  logLevel: 'silent',
} as const;

function feed(sink: YamlSink, node: Yaml.ParsedNode): void {
  const { isAlias, isScalar, isMap } = yaml();
  const { builder } = sink;
  const [start, end] = node.range;
  if (isAlias(node)) return builder.alias(node.source, start, end);
  if (isScalar(node)) return sink.scalar(node.value as Scalar, start, end, node);
  builder.begin(isMap(node) ? 'map' : 'list', start, node.anchor);
  if (isMap(node)) {
    for (const { key, value } of node.items) {
      feed(sink, key);
      if (value) feed(sink, value);
      else builder.scalar(null, key.range[1], key.range[1]);
    }
  } else for (const item of node.items) feed(sink, item);
  builder.end(node.flow ? end : undefined);
}

/** Slower than `feedEvents`, but it accepts loose indentation and words its errors better. */
export function feedNodes(sink: YamlSink): void {
  for (const { errors, contents } of yaml().parseAllDocuments(sink.text, OPTIONS)) {
    const [error] = errors;
    if (error) sink.builder.fail(`invalid YAML: ${explain(error, sink.text)}`, ...error.pos);
    if (contents && contents.range[0] < contents.range[1]) feed(sink, contents);
  }
}

/** Slips that the parser's own message does not name. */
const HINTS: readonly (readonly [inLine: RegExp, hint: string])[] = [
  [/^```/, 'remove the Markdown fence'],
  [/\u00A0/, 'this line has a no-break space where a plain one may be needed'],
  [/: +!/, 'text that starts with "!" needs quotes'],
  [/: [^"'[{]*: /, 'text that holds ": " needs quotes'],
];

function explain({ message, pos: [at] }: Yaml.YAMLError, text: string): string {
  const start = text.lastIndexOf('\n', at) + 1;
  const line = text.slice(start, start + 500).split('\n')[0] ?? '';
  const hint = HINTS.find(([pattern]) => pattern.test(line))?.[1];
  const clause = message.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase());
  return clause.replace(/\.$/, '') + (hint ? `; ${hint}` : '');
}
