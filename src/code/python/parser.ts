import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { Language, Node, Parser } from 'web-tree-sitter';

let parser: Parser | undefined;
let loading: Promise<void> | undefined;

export function loadPythonParser(): Promise<void> {
  return (loading ??= load());
}

async function load(): Promise<void> {
  const treeSitter = await import('web-tree-sitter');
  await treeSitter.Parser.init();
  const grammar: Language = await treeSitter.Language.load(grammarPath());
  parser = new treeSitter.Parser().setLanguage(grammar);
}

// The build copies the grammar beside the bundle. From source, it is in its development package.
function grammarPath(): string {
  return import.meta.url.endsWith('.ts')
    ? createRequire(import.meta.url).resolve('tree-sitter-python/tree-sitter-python.wasm')
    : fileURLToPath(new URL('tree-sitter-python.wasm', import.meta.url));
}

/** Lends the syntax tree, whose memory must be freed by hand. Gives nothing until the parser is loaded. */
export function withSyntaxTree<Result>(
  text: string,
  read: (root: Node) => Result,
): Result | undefined {
  const tree = parser?.parse(text);
  try {
    return tree ? read(tree.rootNode) : undefined;
  } finally {
    tree?.delete();
  }
}
