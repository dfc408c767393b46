import { derived, literal, reference, type Expression } from '../../../model/expression.js';
import type { Span } from '../../../model/span.js';
import { plainText, spanInText, type Text } from '../../../model/text.js';
import type { Data } from '../../../source/data.js';
import { wordSet } from '../../../util/vocabulary.js';
import { afterId } from '../../shared/graph/step.js';
import { leavesOf, templateText, templateValue, type Slot } from '../../shared/low-code/values.js';
import { textOf, type DifyGraph, type DifyNode } from './graph.js';

const SELECTOR = /\{\{#([\w.-]{1,400})#\}\}/g;
/** Nodes that take a variable that was never produced as empty. Any other fails. */
const LENIENT = wordSet('answer code end template-transform variable-aggregator variable-assigner');

/** The field of the state that holds a conversation or loop variable. */
export function stateField(owner: string, name: string): string {
  return owner === 'conversation' ? name : `${owner}.${name}`;
}

/** Reads variable selectors as one node sees them. */
export class Scope {
  constructor(
    private readonly graph: DifyGraph,
    private readonly node: DifyNode,
    private readonly areSiblings: (reader: string, source: string) => boolean,
  ) {}

  /** A list such as `[nodeId, variable]`. */
  select(selector: Data | undefined, optional = false): Expression {
    const path = (selector?.items ?? []).flatMap((part) => textOf(part) ?? []);
    return selector && path.length > 0 ? this.resolve(path, selector.span, optional) : derived();
  }

  /** A constant, text with `{{#selectors#}}`, or anything that holds such text. */
  value(data: Data | undefined): Expression {
    if (!data) return literal(undefined);
    if (data.kind !== 'scalar')
      return derived(...leavesOf(data).map((leaf) => this.value(leaf.data)));
    const template = data.string?.includes('{{#') ? data.text() : undefined;
    return template ? templateValue(template.value, this.slots(template)) : literal(data.scalar);
  }

  /** A setting with a `value`, which is a selector if its `kind` says `variable`. */
  input(setting: Data | undefined, kind = 'type'): Expression {
    const value = setting?.get('value');
    return setting?.get(kind)?.string === 'variable' ? this.select(value) : this.value(value);
  }

  text(data: Data | undefined): Text | undefined {
    const template = data?.text();
    return template && templateText(template, this.slots(template));
  }

  /** The `variables` that a code, template or Jinja prompt declares. */
  variables(list: Data | undefined, optional = false): Expression[] {
    return (list?.items ?? []).map((row) =>
      this.select(row.get('value_selector') ?? row, optional),
    );
  }

  /** The selectors in a piece of text. */
  readBy(text: string, span: Span): Expression[] {
    return this.slots(plainText(text, span)).map(({ value }) => value);
  }

  private slots(template: Text): Slot[] {
    return [...template.value.matchAll(SELECTOR)].map(
      ({ 0: whole, 1: name = '', index: start }) => {
        const end = start + whole.length;
        const path = name.split('.');
        const value =
          name === 'context'
            ? this.select(this.node.data.get('context', 'variable_selector'), true)
            : this.resolve(path, spanInText(template, start, end), false);
        return { start, end, name: path.at(-1) ?? name, value };
      },
    );
  }

  private resolve(selector: readonly string[], span: Span, lenient: boolean): Expression {
    const [root = '', name = '', ...rest] = selector;
    const source = this.graph.nodes.get(root);
    if (root === 'sys') return reference('input', `sys.${name}`, ...rest);
    if (source?.type === 'start') return reference('input', name, ...rest);
    if (root === 'conversation' || source?.type === 'loop') {
      return { ...reference('state', stateField(root, name), ...rest), optional: true };
    }
    if (!source && (['env', 'rag'].includes(root) || name === '')) return derived();
    const copes = lenient || LENIENT.has(this.node.type) || this.areSiblings(this.node.id, root);
    const optional = source !== undefined && copes;
    return {
      kind: 'reference',
      root: 'node',
      path: pathOf(source, root, name, rest),
      span,
      optional,
    };
  }
}

function pathOf(source: DifyNode | undefined, id: string, name: string, rest: string[]): string[] {
  if (source?.type === 'iteration') return name === 'output' ? [afterId(id)] : [id, ...rest];
  return name === 'structured_output' ? [id, ...rest] : [id, name, ...rest];
}
