import fc from 'fast-check';
import { parse } from 'yaml';

const SCRAPS = [...'{}[]:,"\'$#&*!|\\\n\t(', '- ', '---\n', '__proto__', '\u0000', '😀'];
const ODD_VALUES = [null, true, -1, 1e308, '', 'constructor', '$', '*', [], [null], {}, { a: {} }];

/** The text with a few stretches cut, repeated or overwritten. */
function damagedText(text: string) {
  const edit = fc.tuple(fc.nat(text.length), fc.nat(12), fc.option(fc.constantFrom('', ...SCRAPS)));
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce(
        (so, [at, length, scrap]) =>
          so.slice(0, at) + (scrap ?? so.slice(at, at + length).repeat(2)) + so.slice(at + length),
        text,
      ),
    );
}

function slotsOf(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])]);
}

/** The same document, still well-formed, with one value dropped or replaced. */
function damagedData(text: string) {
  const json = JSON.stringify(parse(text));
  const count = slotsOf(JSON.parse(json)).length;
  return fc.tuple(fc.nat(count - 1), fc.constantFrom(undefined, ...ODD_VALUES)).map(([at, odd]) => {
    const document = JSON.parse(json);
    const [holder, key] = slotsOf(document)[at];
    holder[key] = odd;
    return JSON.stringify(document);
  });
}

/** A project in which one file is damaged. */
export function mutationsOf(contents: Record<string, string>) {
  return fc.oneof(
    ...Object.entries(contents).map(([path, text]) => {
      const isData = /\.(json|ya?ml)$/.test(path);
      const damaged = isData ? fc.oneof(damagedText(text), damagedData(text)) : damagedText(text);
      return damaged.map((changed) => ({ ...contents, [path]: changed }));
    }),
  );
}
