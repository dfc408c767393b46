import {
  toolsNamed,
  type Invariant,
  type InvariantForm,
  type ToolSelector,
} from '../../model/invariant.js';
import type { Located } from '../../model/span.js';
import type { InvariantDeclaration, Tools } from '../document.generated.js';
import type { Field } from './field.js';
import { listOf, type Problems } from './problems.js';

type Key = keyof InvariantDeclaration;
type Declaration = Field<InvariantDeclaration>;

/** The keys that make each form, and those that it may also have. */
const FORMS: readonly { form: InvariantForm['form']; needs: Key[]; allows?: Key }[] = [
  { form: 'never', needs: ['never'] },
  { form: 'count', needs: ['call', 'atMost'] },
  { form: 'sum', needs: ['sum', 'atMost'] },
  { form: 'exclusive', needs: ['exclusive'] },
  { form: 'order', needs: ['order'] },
  { form: 'eventually', needs: ['after', 'eventually'], allows: 'within' },
  { form: 'never-after', needs: ['after', 'never'], allows: 'until' },
];
const FORM_KEYS = FORMS.flatMap(({ needs, allows }) => (allows ? [...needs, allows] : needs));

function spell({ needs, allows }: (typeof FORMS)[number]): string {
  return needs.join(' + ') + (allows ? ` (+ ${allows})` : '');
}

/** Reads a policy's invariants, and notes where each names a tool. */
export class InvariantReader {
  readonly toolNames: Located<string>[] = [];
  private readonly names = new Set<string>();

  constructor(private readonly problems: Problems) {}

  read(field: Declaration): Invariant[] {
    const { name, per, across, severity, recovery } = field.value;
    const span = field.at('name')?.span ?? field.span;
    if (this.names.has(name)) this.problems.add(span, `Two invariants are called "${name}".`);
    this.names.add(name);
    const keys = field.present(FORM_KEYS).map(({ key }) => key as Key);
    const fitting = FORMS.find(
      ({ needs, allows }) =>
        needs.every((key) => keys.includes(key)) &&
        keys.every((key) => key === allows || needs.includes(key)),
    );
    if (fitting) {
      const form = this.form(fitting.form, field);
      if (across && !('atMost' in form)) {
        const message = '"across" goes only with "atMost", on a "call" or a "sum".';
        this.problems.add(field.at('across')?.span ?? span, message);
      }
      return [{ ...form, name, span, origin: 'policy', per, across, severity, recovery }];
    }
    const has = keys.length > 0 ? `has ${listOf(keys, 'and')}, which is no form` : 'has no form';
    const forms = FORMS.map(spell).join('; ');
    this.problems.add(span, `The invariant "${name}" ${has}. The forms are: ${forms}.`);
    return [];
  }

  private form(form: InvariantForm['form'], field: Declaration): InvariantForm {
    const tools = (key: 'never' | 'call' | 'after' | 'eventually' | 'until'): ToolSelector => {
      const selector = field.at(key);
      return selector ? this.selector(selector) : toolsNamed();
    };
    const { atMost = 0, within, until } = field.value;
    switch (form) {
      case 'never':
        return { form, tools: tools('never') };
      case 'count':
        return { form, tools: tools('call'), atMost: Math.floor(atMost) };
      case 'sum':
        return { form, ...this.summed(field), atMost };
      case 'exclusive':
        return { form, groups: field.list('exclusive').map((group) => this.selector(group)) };
      case 'order':
        return { form, stages: field.list('order').map((stage) => this.selector(stage)) };
      case 'eventually':
        return { form, after: tools('after'), tools: tools('eventually'), within };
      case 'never-after': {
        const lifted = until === undefined ? undefined : tools('until');
        return { form, after: tools('after'), tools: tools('never'), until: lifted };
      }
    }
  }

  private summed(field: Declaration): { tools: ToolSelector; argument: string[] } {
    const { value = '', span = field.span } = field.at('sum')?.located ?? {};
    const [tool = '', ...argument] = value.split('.');
    if (argument.length === 0 || [tool, ...argument].includes('')) {
      this.problems.add(span, '"sum" names a tool and its argument, as in issue_refund.amount.');
    }
    this.toolNames.push({ value: tool, span });
    return { tools: toolsNamed(tool), argument };
  }

  private selector(field: Field<Tools>): ToolSelector {
    const except = field.at('except');
    const groups = except?.items() ?? (field.data.kind === 'list' ? field.items() : [field]);
    const names = groups.flatMap(({ data }) => data.strings());
    this.toolNames.push(...names);
    return {
      patterns: names.map(({ value }) => value),
      effects: groups.flatMap(({ value }) =>
        typeof value === 'object' && 'effect' in value ? (value.effect ?? []) : [],
      ),
      except: except !== undefined,
    };
  }
}
