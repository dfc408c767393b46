import type * as Yaml from 'yaml';
import type { Scalar } from '../model/json.js';
import { DataBuilder } from './data-builder.js';
import type { DataFile } from './data.js';
import { lazyModule } from './lazy.js';
import { YamlSink, type YamlOptions } from './yaml-sink.js';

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

/** Reads YAML 1.2, with anchors, merge keys and any number of documents. Empty documents are left out. */
export function parseYaml(file: string, text: string, options: YamlOptions = {}): DataFile {
  return DataBuilder.build({ file, text }, (builder) => {
    const sink = new YamlSink(builder, text, options);
    for (const { errors, contents } of yaml().parseAllDocuments(sink.text, OPTIONS)) {
      const [error] = errors;
      if (error) builder.fail(`invalid YAML: ${error.message}`, ...error.pos);
      if (contents && contents.range[0] < contents.range[1]) feed(sink, contents);
    }
  });
}
