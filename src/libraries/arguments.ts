import type { KnownCall } from './known-call.js';
import { originOf } from '../code/origin.js';
import { presentOptionsOf } from '../code/read.js';
import { sourcesOf } from '../code/flow.js';
import type { CallValue, Slot, StringValue, Value } from '../code/value.js';

type Address = Pick<KnownCall, 'recipients' | 'unaddressed'>;

/** Stands in a sketch for what is filled in at run time. */
export const HOLE = '\u{fffc}';

const MAX_INPUTS = 200;
const HEADER = /^(?:to|cc|bcc)$/i;
const RECIPIENT =
  /^(to|cc|bcc|recipients?|to_?(addrs?|emails?|number|address(es)?)|destination|channel(_?id)?|chat_?id|phone(_?number)?|topic_?arn|queue_?url|jid)$/i;
/** What the application hands a tool beside the model's arguments. Mastra's bare `context` holds those arguments. */
const SURROUNDINGS = /^(self|this|ctx|deps|config|env|settings|.*base_?url|.+_?context)$/i;

/** A string's text, with a mark for each hole. Anything else is one hole. */
export function sketchOf(value: Value | undefined): string {
  return value?.kind === 'string' ? value.pieces.map((piece) => piece.text ?? HOLE).join('') : HOLE;
}

/** The value and those that it was made from, nearest first. */
export function inputsOf(value: Value | undefined): Value[] {
  const inputs = new Set(value ? [value] : []);
  for (const input of inputs) {
    if (inputs.size > MAX_INPUTS) break;
    for (const part of partsOf(input)) inputs.add(part);
  }
  return [...inputs];
}

function partsOf(value: Value): readonly Value[] {
  switch (value.kind) {
    case 'string':
      return value.pieces.flatMap((piece) => piece.hole ?? []);
    case 'call':
      return [value.callee, ...argumentsOf(value)];
    case 'member':
      return isSurroundings(value) ? [] : [value.of];
    case 'operation':
      return value.operands;
    case 'unknown':
      return value.from;
    default:
      return value.kind === 'union' ? presentOptionsOf(value) : [];
  }
}

function isSurroundings(value: Value): boolean {
  return originOf(value).path.some((name) => SURROUNDINGS.test(name));
}

/** Whether whoever calls the function has a say in the value. */
export function isChosen(value: Value | undefined): boolean {
  return inputsOf(value).some((input) => input.kind === 'parameter' && !isSurroundings(input));
}

export function argumentsOf(call: CallValue): Value[] {
  return [...call.args, ...call.keywords.fields.values()].map((slot) => slot.value);
}

/** The fields that name a recipient, among the values and one level inside them. */
export function recipientFields(values: readonly Value[]): Value[] {
  const fieldsOf = (value: Value): [string, Slot][] =>
    value.kind === 'call'
      ? [...value.keywords.fields, ...value.fields]
      : value.kind === 'record'
        ? [...value.fields]
        : [];
  const outer = values.flatMap(fieldsOf);
  // A body is often an object inside `JSON.stringify(...)`.
  const inner = outer.flatMap(([, { value }]) => inputsOf(value).flatMap(fieldsOf));
  return [...outer, ...inner]
    .filter(([name]) => RECIPIENT.test(name))
    .map(([, { value }]) => value);
}

/** The recipients in the headers of a mail that the code puts together itself, as text or as an object. */
function headerRecipients(call: CallValue): Value[] {
  return argumentsOf(call)
    .flatMap((argument) => sourcesOf(argument))
    .flatMap((source) => {
      if (source.kind === 'call')
        return [...source.fields].flatMap(([name, { value }]) => (HEADER.test(name) ? value : []));
      return source.kind === 'string' ? addressLines(source) : [];
    });
}

/** Each `To:`, `Cc:` and `Bcc:` line of a text, with only the holes of that line. */
function addressLines(text: StringValue): Value[] {
  const holes = text.pieces.filter((piece) => piece.hole);
  return sketchOf(text)
    .split('\n')
    .flatMap((line) => {
      const pieces = holes.splice(0, line.split(HOLE).length - 1);
      return /^(?:to|cc|bcc): /i.test(line) ? { ...text, pieces } : [];
    });
}

/** Where the recipient cannot be told from the content, every argument may name it. */
export function addressOf(call: CallValue, position?: number): Address {
  const named = recipientFields([call.keywords, ...call.args.map((item) => item.value)]);
  if (named.length > 0) return { recipients: named };
  const placed = position === undefined ? undefined : call.args[position]?.value;
  const recipients = placed ? [placed] : headerRecipients(call);
  return recipients.length > 0
    ? { recipients }
    : { recipients: argumentsOf(call), unaddressed: true };
}

const IDENTIFIER = /^(_?ids?|pk|uuid|key|Key|slug|.*(_ids?|Ids?|IDs?|_key|_number|Number))$/;
/** These go along with a request, and pick nothing. */
const INCIDENTAL = /^(headers|metadata|auth|idempotency_?key|api_?key)$/i;

/** The fields that name a record, at any depth of a request's options and body. */
export function identifiersIn(values: readonly Value[], also?: RegExp): Value[] {
  const found: Value[] = [];
  const open = new Set(values);
  for (const value of open) {
    if (open.size > MAX_INPUTS) break;
    if (value.kind === 'record') {
      found.push(...value.rest.map((slot) => slot.value));
      for (const [name, slot] of value.fields) {
        if (INCIDENTAL.test(name)) continue;
        if (IDENTIFIER.test(name) || also?.test(name)) found.push(slot.value);
        else open.add(slot.value);
      }
    } else if (value.kind === 'list') for (const item of value.items) open.add(item.value);
    else if (value.kind === 'union') for (const option of value.options) open.add(option.value);
    else if (value.kind === 'call')
      for (const part of [value.keywords, ...argumentsOf(value)]) open.add(part);
  }
  return found;
}
