import type * as Jsonc from 'jsonc-parser';
import type { Scalar } from '../model/json.js';
import { DataBuilder } from './data-builder.js';
import type { DataFile } from './data.js';
import { lazyModule } from './lazy.js';

const jsonc = lazyModule<typeof Jsonc>('jsonc-parser');

/** `CloseBraceExpected` reads "close brace expected". */
function describe(code: Jsonc.ParseErrorCode): string {
  return jsonc()
    .printParseErrorCode(code)
    .replace(/\B(?=[A-Z])/g, ' ')
    .toLowerCase();
}

function hintAt(text: string, at: number): string | undefined {
  if (text.startsWith('```', at)) return 'remove the Markdown fence';
  if (/['“‘]/.test(text.charAt(at))) return 'strings need plain double quotes';
  return text[at] === '\u00A0' ? 'this is a no-break space' : undefined;
}

/** Reads JSON, allowing comments and trailing commas. */
export function parseJson(file: string, text: string): DataFile {
  return DataBuilder.build({ file, text }, (builder) => {
    const scalar = (value: Scalar, at: number, length: number): void =>
      builder.scalar(value, at, at + length);
    const visitor: Jsonc.JSONVisitor = {
      onObjectBegin: (at) => builder.begin('map', at),
      onArrayBegin: (at) => builder.begin('list', at),
      onObjectEnd: (at) => builder.end(at + 1),
      onArrayEnd: (at) => builder.end(at + 1),
      onObjectProperty: scalar,
      onLiteralValue: scalar,
      onError: (code, at, length) =>
        builder.fail(`invalid JSON: ${hintAt(text, at) ?? describe(code)}`, at, at + length),
    };
    jsonc().visit(text, visitor, { allowTrailingComma: true, allowEmptyContent: true });
  });
}
