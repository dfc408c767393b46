import {
  binary,
  derived,
  literal,
  not,
  referencesIn,
  type Expression,
} from '../../../model/expression.js';
import type { Span } from '../../../model/span.js';
import { plainText, spanInText, type Text } from '../../../model/text.js';
import type { Arguments } from '../../../model/workflow.js';
import type { Data } from '../../../source/data.js';
import { concatText, sliceText } from '../../../source/text.js';
import { leavesOf, templateText, templateValue, type Slot } from '../../shared/low-code/values.js';
import { unwrap, type N8nNode } from './export.js';
import type { Items } from './items.js';
import { accessesIn, bracesIn, unquote, withoutComments, type Access } from './syntax.js';

/** Signs that an expression expects some of its data to be missing, or reads what a node has before it runs. */
const COPES = /\?|\|\||&&|\bisExecuted\b|\$if|\btry\b|\.(?:parameter|params|runIndex)\b/;
const CONSTANT = /^(?:true|false|null|-?\d+(?:\.\d+)?|'[^'\\]*'|"[^"\\]*")$/;
const OPENING_STRING = /^=\s*\{\{\s*['"`]([^'"`$]+)/;
const COMPARISON = /^([=!])==?\s*(.+)$/;
/** Groups of parameters whose members are arguments in their own right. */
const GROUPS = new Set(['additionalFields', 'options', 'updateFields']);

/** Reads parameters as one step sees them. A sub-node sees what the step above it does. */
export class Scope {
  constructor(
    private readonly items: Items,
    private readonly step: N8nNode,
  ) {}

  input(...path: string[]): Expression {
    return this.items.input(this.step, path);
  }

  value(parameter: Data | undefined): Expression {
    const data = unwrap(parameter);
    if (!data) return literal(undefined);
    if (data.kind === 'scalar') {
      const template = templateOf(data);
      return template ? templateValue(template.value, this.slots(template)) : literal(data.scalar);
    }
    const computed = leavesOf(data).filter((leaf) => leaf.data.string?.startsWith('='));
    if (computed.length === 0) return literal(data.json());
    return derived(...computed.map((leaf) => this.value(leaf.data)));
  }

  /** A string parameter as prose, with a hole for each `{{ }}`. */
  text(parameter: Data | undefined): Text | undefined {
    const data = unwrap(parameter);
    const template = data && templateOf(data);
    return template ? templateText(template, this.slots(template)) : data?.text();
  }

  /** Like `text`, but how it starts is spelt out, from an Edit Fields node or from a string in the expression. */
  expandedText(parameter: Data | undefined, follows = true): Text | undefined {
    const text = this.text(parameter);
    const hole = text?.holes[0];
    if (!text || hole?.offset !== 0) return text;
    const opening = OPENING_STRING.exec(unwrap(parameter)?.string ?? '')?.[1];
    if (opening) return concatText([plainText(opening, hole.span), text], text.span);
    const [only, second] = follows && hole.source ? referencesIn(hole.source) : [];
    const assignment = second ? undefined : this.items.assignmentOf(only);
    const start =
      assignment && new Scope(this.items, assignment.node).expandedText(assignment.data, false);
    return start ? concatText([start, sliceText(text, hole.length)], text.span) : text;
  }

  arguments(parameters: Data | undefined): Arguments {
    const entries = (parameters?.entries ?? []).flatMap((entry) =>
      GROUPS.has(entry.key) ? entry.value.entries : [entry],
    );
    return Object.fromEntries(
      entries.map(({ key, value }) => [key, { value: this.value(value), span: value.span }]),
    );
  }

  /** All that a piece of a Code node reads. Code can cope with a node that has not run. */
  readBy(code: string, span: Span): Expression[] {
    return accessesIn(code).map((access) => this.read(access, span, true));
  }

  private slots(template: Text): Slot[] {
    return bracesIn(template.value).map(({ start, end }) => {
      const code = withoutComments(template.value.slice(start + 2, end - 2));
      const accesses = accessesIn(code);
      const copes = COPES.test(code);
      const values = accesses.map((access) => {
        const span = spanInText(template, start + 2 + access.start, start + 2 + access.end);
        return this.read(access, span, copes);
      });
      const value = understand(code, accesses, values) ?? derived(...values);
      return { start, end, name: nameOf(accesses[0]), value };
    });
  }

  private read(access: Access, span: Span, guarded: boolean): Expression {
    if (access.kind === 'model') return { kind: 'chosen' };
    const { node, path } = access;
    const isCount = path?.at(-1) === 'length';
    const fields = (isCount ? path.slice(0, -1) : path) ?? [];
    const value =
      node === undefined
        ? this.input(...fields)
        : this.items.named(this.step, node, fields, span, guarded);
    return path && !isCount ? value : derived(value);
  }
}

/** Only a string that starts with `=` is evaluated. */
function templateOf(data: Data): Text | undefined {
  const text = data.string?.startsWith('=') ? data.text() : undefined;
  return text && { ...sliceText(text, 1), span: data.span };
}

/** The exact meaning of a constant, one value, its negation, or its comparison with a constant. */
function understand(
  code: string,
  [access, second]: readonly Access[],
  [value]: readonly Expression[],
): Expression | undefined {
  if (!access || !value) return constantOf(code.trim());
  if (second) return undefined;
  const [before, after] = [code.slice(0, access.start).trim(), code.slice(access.end).trim()];
  if (after === '') return before === '' ? value : before === '!' ? not(value) : undefined;
  const [, sign, operand = ''] = COMPARISON.exec(after) ?? [];
  const constant = before === '' ? constantOf(operand) : undefined;
  return constant && binary(value, sign === '=' ? '==' : '!=', constant);
}

function constantOf(code: string): Expression | undefined {
  if (!CONSTANT.test(code)) return undefined;
  if (/^['"]/.test(code)) return literal(unquote(code));
  return literal(/\d/.test(code) ? Number(code) : code === 'null' ? null : code === 'true');
}

function nameOf(access: Access | undefined): string {
  const name = access?.kind === 'model' ? access.parameters[0] : access?.path?.at(-1);
  return name?.replace(/\W+/g, '_') ?? 'value';
}
