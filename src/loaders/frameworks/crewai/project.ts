// A `@CrewBase` class gathers its decorated methods, and reads their settings from YAML files.
import { lineageOf } from '../../../code/evaluate/lineage.js';
import { listOf } from '../../../code/make.js';
import { constructionOf } from '../../../code/origin.js';
import { isNothing, slotOf, stringOf } from '../../../code/read.js';
import type { CallValue, FunctionValue, RecordValue, Slot, Value } from '../../../code/value.js';
import type { Gap } from '../../../model/span.js';
import { pathFrom } from '../../../source/paths.js';
import type { Kit } from '../../kit/kit.js';
import { optionSlot, unreadOptions } from '../../kit/options.js';
import { kindOf } from './dialect.js';

/** A method that says only that it makes something. Its class says what. */
const MAKER_METHOD =
  /^_*((create|build|make|get|new|setup|init(ialize)?)(_(agent|task|crew))?|agent|task|call__)$/;

/** The decorators of a method, outermost first. */
export function decoratorsOf(value: Value | undefined): CallValue[] {
  return value?.kind === 'call' && value.decorates
    ? [value, ...decoratorsOf(value.args[0]?.value)]
    : [];
}

/** The names of the methods that bear one of the decorators, in the order written. */
export function methodsMarked(
  instance: RecordValue | undefined,
  ...decorators: readonly string[]
): string[] {
  const classes = instance?.instanceOf ? lineageOf(instance.instanceOf).reverse() : [];
  const names = new Set(classes.flatMap(({ fields }) => [...fields.keys()]));
  return [...names].filter((name) =>
    decoratorsOf(slotOf(instance, name)?.value).some((call) =>
      decorators.includes(kindOf(call) ?? ''),
    ),
  );
}

function makerOf(call: CallValue): FunctionValue | undefined {
  return call.moment.helpers.at(-1)?.callee ?? call.within.of;
}

/** The object whose method makes the call. */
function ownerOf(call: CallValue): RecordValue | undefined {
  const callers = [call.within.of, ...call.moment.helpers.map(({ callee }) => callee)];
  return callers.flatMap((fn) => (fn?.self?.kind === 'record' ? [fn.self] : [])).at(-1);
}

function resultOfMethod({ code }: Kit, owner: RecordValue, name: string): Value {
  return code.resultOf(code.member(owner, name));
}

/** An agent's, task's or crew's settings, from its arguments or else its `config`. */
export class Settings {
  readonly call: CallValue | undefined;
  readonly owner: RecordValue | undefined;
  /** Stands for any setting that is not there. */
  readonly unread: Slot | undefined;
  private readonly config: Value | undefined;
  private readonly key: string | undefined;

  constructor(
    private readonly kit: Kit,
    readonly source: Value,
  ) {
    this.call = constructionOf(source);
    this.owner = this.call && ownerOf(this.call);
    const given = optionSlot(source, 'config');
    this.key = given?.value.kind === 'member' ? given.value.name : undefined;
    this.config = this.fromFile(given?.value) ?? given?.value;
    const isRead = isNothing(this.config) || this.config?.kind === 'record';
    this.unread = isRead ? unreadOptions(source) : given;
  }

  /** A plain function returns it, so its variable is a caller's and says little. */
  get isFromFactory(): boolean {
    const maker = this.call && makerOf(this.call);
    return maker !== undefined && !maker.owner && this.isReturned;
  }

  private get isReturned(): boolean {
    const { call } = this;
    return (
      !!call && constructionOf(call.moment.helpers.at(-1)?.result ?? call.within.result) === call
    );
  }

  /** Its variable, or the method that returns it, or that method's class. */
  get name(): string | undefined {
    const { call } = this;
    const maker = call && makerOf(call);
    const isFactory = (maker?.node.parameters.length ?? 0) > 1 && !maker?.owner;
    const variable = 'name' in this.source ? this.source.name : undefined;
    if (maker?.owner && this.isReturned && MAKER_METHOD.test(maker.name ?? ''))
      return this.owner?.instanceOf?.name ?? maker.owner.name;
    return maker && this.isReturned && !isFactory && (maker.owner ?? !variable)
      ? maker.name
      : (variable ?? this.key);
  }

  slot(name: string): Slot | undefined {
    const own = optionSlot(this.source, name);
    return own && !isNothing(own.value) ? own : slotOf(this.config, name);
  }

  get(name: string): Value | undefined {
    const value = this.slot(name)?.value;
    return isNothing(value) ? undefined : value;
  }

  /** A crew's `self.agents` and `self.tasks` are what the methods with that decorator return. */
  gathered(what: 'agent' | 'task'): Slot | undefined {
    const { kit, owner } = this;
    const given = this.call?.keywords.fields.get(`${what}s`);
    const isAssigned = given?.value.kind === 'list' || given?.value.kind === 'union';
    const methods = methodsMarked(owner, what);
    if (!owner || !given || isAssigned || methods.length === 0) return undefined;
    return {
      ...given,
      value: listOf(
        methods.map((name) => resultOfMethod(kit, owner, name)),
        given.span,
      ),
    };
  }

  /** In YAML an agent, a task or a tool is given by the name of the method that returns it. */
  resolve(value: Value): Value {
    const name = stringOf(value);
    return name !== undefined && this.owner && slotOf(this.owner, name)
      ? resultOfMethod(this.kit, this.owner, name)
      : value;
  }

  /** Says why its settings are not all known, if they are not. */
  gap(): Gap | undefined {
    const { kit, unread, config } = this;
    if (!unread) return undefined;
    const file = this.fileOf(unread.value);
    if (file === undefined || config?.kind !== 'member')
      return kit.unread('some of the settings', config ?? unread.value, unread.span);
    return kit.gap(unread.span, `${file} has no entry ${this.key ?? ''}`);
  }

  private fileOf(config: Value | undefined): string | undefined {
    const table = config?.kind === 'member' ? config.of : undefined;
    const kind =
      table?.kind === 'member' ? /^(agents|tasks)_config$/.exec(table.name ?? '')?.[1] : undefined;
    const written = stringOf(table) ?? (kind && `config/${kind}.yaml`);
    const home = this.owner?.instanceOf?.span.file;
    return written === undefined || home === undefined ? undefined : pathFrom(home, written);
  }

  private fromFile(config: Value | undefined): Value | undefined {
    const file = this.fileOf(config);
    if (file === undefined || !config || this.key === undefined) return undefined;
    const data = this.kit.code.data(file, config.span);
    return data.kind === 'record' ? data.fields.get(this.key)?.value : data;
  }
}
